import random
import shutil
import subprocess
from pathlib import Path

import pytest
from support import SPEECH, add_decisions, read_rows, write_rows

from metaverb import MetaverbError
from metaverb.io.overwrite import check_unchanged
from metaverb.review.gold import create_gold_sentences
from metaverb.review.sheet import read_sheet


@pytest.fixture
def rows(run_cli):
    Path("a.txt").write_text(SPEECH + "\n- We ran and ran.\n\nGo on. Go on. 1.50 rose 10%", encoding="utf-8")
    run_cli("detect", "a.txt", "-o", "sheet.xlsx")
    return add_decisions(read_rows("sheet.xlsx"), 2)


def read_decisions(path):
    sheet = read_sheet(Path(path))
    assert sheet.sample_info is not None
    return {str(row.key): row.decision for row in sheet.rows}


@pytest.mark.parametrize("name", ["done.xlsx", "done.csv"])
def test_read_sheet_accepts_sorted_rows_and_moved_columns(rows, name):
    expected = {row["key"]: row["decision"] for row in rows}
    assert len(expected) == len(rows)
    random.Random(0).shuffle(rows)
    edited_rows = [row | {"decision": f" {row['decision'].upper()}", "mine": "x"} for row in rows]
    write_rows(name, [{f"{column.title()} ": row[column] for column in reversed(row)} for row in edited_rows], ";")
    assert read_decisions(name) == expected


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_read_sheet_accepts_libreoffice_output(rows, tmp_path):
    write_rows("done.xlsx", rows)
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    for output_format in ("xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"):
        subprocess.run(
            [*office, "--convert-to", output_format, "--outdir", "out", "done.xlsx", "sheet.xlsx"],
            check=True,
            capture_output=True,
        )
    assert read_decisions("out/done.xlsx") == read_decisions("out/done.csv") == read_decisions("done.xlsx")
    assert read_rows("out/sheet.xlsx") == read_rows("sheet.xlsx")
    assert set(read_decisions("out/sheet.csv").values()) == {None}
    for name in ("out/sheet.xlsx", "out/sheet.csv"):
        with pytest.raises(MetaverbError, match="was changed"):
            check_unchanged(Path(name))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[0].update(key=rows[1]["key"]), "row 2: the key does not belong"),
        (lambda rows: rows[1].update(decision="maybe"), "row 3: 'maybe' is no decision"),
        (lambda rows: rows.insert(1, rows[0] | {"decision": "not a verb"}), "another decision"),
        (lambda rows: rows[0].update(sheet="metaverb sheet 4;"), "Upgrade"),
        (lambda rows: rows[0].update(pos="thing"), "not one part of speech"),
        (lambda rows: rows[0].pop("key"), "no column 'key'"),
        (lambda rows: rows[0].update(members="flew away"), "does not match the sentence"),
    ],
)
def test_read_sheet_rejects_invalid_rows(rows, change, message):
    change(rows)
    write_rows("done.xlsx", rows)
    with pytest.raises(MetaverbError, match=message):
        create_gold_sentences(read_sheet(Path("done.xlsx")))


def test_create_gold_sentences_uses_added_rows_and_members(rows):
    added = {"doc": "a.txt", "left": "We", "verb": "carried", "right": "the rubble away.", "decision": "literal"}
    write_rows(
        "done.xlsx", [rows[0] | {"decision": ""}, rows[1] | {"decision": "unsure"}, added | {"members": "carried away"}]
    )
    (sentence,) = create_gold_sentences(read_sheet(Path("done.xlsx")))
    assert [verb.text for verb in sentence.verbs] == ["carried … away"]
    assert sentence.gold.metaphor == (None, False, None, None, None, None)


def test_evaluate_scores_100_on_own_labels(run_cli, rows):
    write_rows("done.csv", add_decisions(rows))
    assert run_cli("evaluate", "--gold", "done.csv").out.split()[-7:-3] == [str(len(rows)), "100.0", "100.0", "100.0"]


def test_sample_is_seeded_and_blind(run_cli, rows):
    for name, seed in (("a.csv", 1), ("b.csv", 1), ("c.csv", 2)):
        run_cli("detect", "a.txt", "--sample", 5, "--seed", seed, "--blind", "-o", name)
    assert read_rows("a.csv") == read_rows("b.csv") != read_rows("c.csv")
    assert not {"score", "label", "idiomatic", "novelty", "domain", "basic_sense"} & set(read_rows("a.csv")[0])
    assert f"5 of {len(rows)} verbs; seed 1" in read_rows("a.csv")[4]["sheet"]


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_commands_never_overwrite_decisions(run_cli, rows, name):
    assert run_cli("detect", "a.txt", "-o", name).status == run_cli("detect", "a.txt", "-o", name).status == 0
    write_rows(name, rows)
    for options in ([], ["--format", "jsonl"]):
        run_cli("detect", "a.txt", "-o", name, *options).assert_error("was changed")
    assert run_cli("rates", "a.txt", "-o", name).status != 0
    assert len(read_decisions(name)) == len(rows)


def test_create_gold_sentences_labels_every_part_of_speech(run_cli, saved_units):
    run_cli("detect", saved_units, "--pos", "all", "-o", "all.csv")
    taxes, crushed, firms, _, bitter, _, gave_up = add_decisions(read_rows("all.csv"))[:7]
    rejected = [row | {"decision": "not a unit"} for row in (taxes, gave_up)]
    write_rows("done.csv", [bitter, crushed, firms | {"pos": "adj"}, *rejected])
    sentences = create_gold_sentences(read_sheet(Path("done.csv")))
    labels = [
        (word, *word_labels)
        for sentence, gold in ((sentence, sentence.gold) for sentence in sentences)
        for word, *word_labels in zip(sentence.words, gold.upos, gold.is_verb, gold.metaphor, strict=True)
        if word_labels != [None] * 3
    ]
    assert labels == [
        ("bitter", "ADJ", False, True),
        ("crushed", "VERB", True, True),
        ("firms", "ADJ", False, False),
        ("gave", None, False, None),
    ]
    assert [(unit.text, unit.pos) for unit in sentences[0].units] == [("bitter", "ADJ")]
