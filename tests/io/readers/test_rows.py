import pytest
from input_support import create_workbook, read_file, read_texts

from metaverb import MetaverbError

POSTS = [["id", "story"], [1, "Rents rose last year."]]
CODEBOOK = [["field", "meaning"], ["id", "The number of the post"], ["story", "What the author wrote"]]


def test_read_row_documents_cleans_text(tmp_path):
    content = "id,text\n1,Rents rose &amp; wages sank (Applause)\n2,\n"
    first, second = read_file(tmp_path / "a.csv", content, strip=(r"\(Applause\)",))
    assert (first.sentences[0].word_count, second.sentences) == (4, ())


def test_read_row_documents_bounds_repeated_meta(tmp_path, caplog):
    values = ["x" * 5000, "x" * 5001, "y" * 4000]
    rows = [*(("We ran. " * 500, value) for value in values), ("We ran.", "z" * 5000)]
    documents = read_file(tmp_path / "a.csv", "text,raw\n" + "".join(f"{text},{raw}\n" for text, raw in rows))
    first, second, *others = [document.meta["raw"] for document in documents]
    assert first != second
    assert first[:-8] == second[:-8] == "x" * 200 + "… "
    assert others == ["y" * 4000, "z" * 5000]
    assert [sentence.meta for sentence in documents[0].sentences[:2]] == [{"raw (whole)": values[0]}, {}]
    assert "'raw' are too long" in caplog.text


def test_read_row_documents_joins_list_and_rejects_object(tmp_path):
    assert read_texts(tmp_path / "a.jsonl", '{"text": ["We ran", "We sat"]}') == ["We ran\n\nWe sat"]
    with pytest.raises(MetaverbError, match="line 1: the column 'text' holds nested data"):
        read_file(tmp_path / "a.jsonl", '{"text": {"en": "We ran."}}')


def test_read_row_documents_reads_every_sheet_of_data(tmp_path, caplog):
    create_workbook(first=POSTS, second=POSTS, totals=[["a", "b"], [1, 2]]).save(tmp_path / "a.xlsx")
    assert [document.name for document in read_file(tmp_path / "a.xlsx")] == ["a.xlsx#first:1", "a.xlsx#second:1"]
    assert "sheet totals" in caplog.text


def test_read_row_documents_skips_sheet_with_doubtful_header(tmp_path, caplog):
    create_workbook(cover=[["These posts were exported in May."]], posts=POSTS).save(tmp_path / "a.xlsx")
    assert read_texts(tmp_path / "a.xlsx") == ["Rents rose last year."]
    assert "sheet cover, row 1" in caplog.text


@pytest.mark.parametrize(
    ("title", "rows"), [("fields", CODEBOOK), ("README", [["about"], ["These posts date from May."]])]
)
def test_read_row_documents_skips_codebook(tmp_path, caplog, title, rows):
    create_workbook(**{title: rows}, posts=POSTS).save(tmp_path / "a.xlsx")
    assert read_texts(tmp_path / "a.xlsx") == ["Rents rose last year."]
    assert f"Skipped {tmp_path / 'a.xlsx'}, sheet {title}" in caplog.text
    assert len(read_file(tmp_path / "a.xlsx", text_column=rows[0][-1])) == len(rows) - 1
