from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from input_support import read_file, read_texts

from metaverb import MetaverbError

TEXTS = ["Rents rose last year.", "We gave the plan up.", "Debt crushed the town."]


def format_rows(template):
    return "".join(template.format(number=number, text=text) + "\n" for number, text in enumerate(TEXTS, 1))


@pytest.mark.parametrize(
    "template", ["{number},{text}", "Ana\t0.{number}20\t{text}", "P{number};{text}", "2024-05-0{number},{text},x"]
)
def test_create_grid_table_reads_first_row_without_header(tmp_path, caplog, template):
    assert read_texts(tmp_path / "a.csv", format_rows(template)) == TEXTS
    assert "no header" in caplog.text


@pytest.mark.parametrize(
    "texts", [["Rents rose, and we left.", "We sat, sadly."], ["rents rose, we left", "we sat, sadly"]]
)
def test_create_grid_table_asks_about_single_column_with_commas(tmp_path, texts):
    with pytest.raises(MetaverbError, match="no header"):
        read_file(tmp_path / "a.csv", "\n".join(texts))
    assert read_texts(tmp_path / "a.csv", text_column="column 1") == texts


def test_create_grid_table_asks_about_doubtful_first_row(tmp_path):
    with pytest.raises(MetaverbError, match=r"no header.*--text-column 'column 1'"):
        read_file(tmp_path / "a.csv", format_rows("{text}"))
    assert read_texts(tmp_path / "a.csv", text_column="column 1") == TEXTS
    assert read_texts(tmp_path / "a.csv", text_column=TEXTS[0]) == TEXTS[1:]


@pytest.mark.parametrize("first", ["Prices soared", "Great service", "No comment", "Too slow", "Terrible", "Nothing"])
@pytest.mark.parametrize("prefix", ["", "Ana,"])
def test_create_grid_table_asks_about_short_first_row(tmp_path, prefix, first):
    with pytest.raises(MetaverbError, match="no header"):
        read_file(tmp_path / "a.csv", f"{prefix}{first}\n" + format_rows("Ben,{text}" if prefix else "{text}"))


def test_create_grid_table_asks_about_noun_above_short_answers(tmp_path):
    with pytest.raises(MetaverbError, match="no header"):
        read_file(tmp_path / "a.csv", "Money\n" + format_rows("{text}") + "Pay\n")
    assert read_texts(tmp_path / "a.csv", "Feedback\n" + format_rows("{text}") + "Pay\n") == [*TEXTS, "Pay"]


def test_create_grid_table_names_noun_read_as_header(tmp_path, caplog):
    assert read_texts(tmp_path / "a.csv", "Money\n" + format_rows("{text}")) == TEXTS
    assert "'Money' was read as the header. If it is data, give --text-column 'column 1'" in caplog.text
    assert read_texts(tmp_path / "a.csv", text_column="column 1") == ["Money", *TEXTS]


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("Q1,Q2\nWhat is your age?,Tell us how the year went.", "3{number},{text}"),
        ("Q1,Q2\nAge,What was hardest", "3{number},{text}"),
        ("Q1\nHow did your year go?", "{text}"),
        ("Finished,Q2\nFinished,How did the year go?", "True,{text}"),
        ("sex,story\nWhat is your sex?,Please tell us more.", "Male,{text}"),
    ],
)
def test_create_grid_table_skips_question_row(tmp_path, caplog, header, template):
    assert read_texts(tmp_path / "a.csv", f"{header}\n{format_rows(template)}") == TEXTS
    assert "line 2: skipped, as it holds the survey's questions" in caplog.text


@pytest.mark.parametrize(
    ("header", "cells", "template"),
    [
        ("Q1", ["Why is it so dear?"], "{text}"),
        ("Q1,Q2", ["Prefer not to say", "We sat down."], "3{number},{text}"),
        ("id,Q1", ["7", "Why do you ask me?"], "{number},{text}"),
        ("question,answer", ["How did your year go?", "We sat down."], "Say more on point {number},{text}"),
    ],
)
def test_create_grid_table_keeps_first_answer(tmp_path, header, cells, template):
    assert read_texts(tmp_path / "a.csv", f"{header}\n{','.join(cells)}\n{format_rows(template)}") == [
        cells[-1],
        *TEXTS,
    ]


@pytest.mark.parametrize("name", ["Customer feedback", "Open answer", "Your comments", "Reflection", "txt", "Q1_TEXT"])
def test_create_grid_table_accepts_nouns_and_codes_as_names(tmp_path, name):
    assert read_texts(tmp_path / "a.csv", f"{name}\n" + format_rows("{text}")) == TEXTS


@pytest.mark.parametrize(
    "header",
    [
        "id,story,,",
        ",story,,",
        "Survey of 2024\nid,story,,",
        "story,,,",
        "Entry,How did the year go?,What is your job?,Where do you live?",
        'ID,Q2,Progress,Finished\nResponse ID,Tell us more.,Progress,Finished\n"{""ImportId"":""_recordId""}",x,y,z',
        "StartDate,Q2,Progress,Finished\nStart Date,Describe the whole year.,Progress,Finished",
        "Respondent ID,How did the year go?,Job,Town\n,Open-Ended Response,Response,Response",
    ],
    ids=["sparse", "one name", "title", "first name", "questions", "qualtrics", "qualtrics xlsx", "surveymonkey"],
)
def test_create_grid_table_finds_header(tmp_path, header):
    assert read_texts(tmp_path / "a.csv", f"{header}\n" + format_rows("{number},{text},nurse,Leeds")) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        "Name,What happened to you?\n" + format_rows("Ana,{text}"),
        "Sent,What happened to you?\n" + format_rows("2024/03/0{number} 9:15:02 AM EST,{text}"),
        "Sent,What happened to you?\n" + format_rows("Fri {number} May 2024,{text}"),
        "Gender,What happened to you?\n" + format_rows("F,{text}"),
    ],
    ids=["usual name", "time", "date", "demographic"],
)
def test_create_grid_table_accepts_question_as_name(tmp_path, content):
    assert read_texts(tmp_path / "a.csv", content) == TEXTS


def test_create_grid_table_keeps_data_that_equals_column_name(tmp_path):
    assert read_texts(tmp_path / "a.csv", format_rows("review,{text}")) == TEXTS
    assert read_texts(tmp_path / "a.csv", "story\nWe sat down.\ncomment\nWe all left the town.\n")[0] == "We sat down."


def test_create_grid_table_keeps_sparse_first_row(tmp_path):
    content = "7,We all sat down.,,\n" + format_rows("{number},{text},nurse,Leeds")
    assert read_texts(tmp_path / "a.csv", content) == ["We all sat down.", *TEXTS]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.sampled_from([*TEXTS, "rents rose again and again"]), min_size=2, max_size=4, unique=True),
    prefix=st.sampled_from(["", "{0},", "Ana,", "P{0},", "{0},Ana,"]),
    has_header=st.booleans(),
)
def test_create_grid_table_loses_no_row(tmp_path, texts, prefix, has_header):
    header = "".join(f"{name}," for name in "ab"[: prefix.count(",")]) + "story\n" if has_header else ""
    content = header + "".join(f"{prefix.format(index)}{text}\n" for index, text in enumerate(texts))
    with suppress(*([] if has_header else [MetaverbError])):
        assert read_texts(tmp_path / "a.csv", content) == texts


def test_create_grid_table_accepts_years_as_names(tmp_path):
    assert read_texts(tmp_path / "a.csv", "quote,2019,2020\n" + format_rows("{text},{number},7")) == TEXTS
