import json
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet
import pytest
from support import create_result_chunk, read_rows, write_rows

import metaverb
from metaverb.io.writers import WRITERS


def change_record(path, change):
    first, second, *_ = map(json.loads, Path(path).read_text("utf-8").splitlines())
    change(second)
    Path(path).write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")


@pytest.mark.parametrize(
    "change",
    [
        lambda record: record.pop("verbs"),
        lambda record: record.pop("format"),
        lambda record: record.update(verbs=None),
        lambda record: record.update(meta=[1]),
        lambda record: record["verbs"][0].update(score=None),
        lambda record: record["verbs"][0].update(head=[1, 2]),
        lambda record: record["units"][0].update(spans=[[1, 2]]),
        lambda record: record["units"][0].update(lemma=7),
    ],
)
def test_read_results_rejects_corrupt_record(run_cli, saved_units, change):
    change_record(saved_units, change)
    run_cli("detect", saved_units, "-f", "jsonl").assert_error("line 2", "corrupt")


def test_read_results_rejects_later_format(run_cli, saved_units):
    change_record(saved_units, lambda record: record.update(format=3, verbs="another layout"))
    run_cli("detect", saved_units).assert_error("line 2", "Upgrade")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_read_results_accepts_reencoded_file(saved_units, encoding):
    Path("copy.jsonl").write_text(Path(saved_units).read_text("utf-8"), encoding, newline="\r\n")
    assert list(metaverb.read("copy.jsonl")) == list(metaverb.read(saved_units))


@pytest.mark.parametrize(("extension", "expected"), [("jsonl", "a\udc80\u2028\r"), ("parquet", "a\ufffd\u2028\r")])
def test_read_results_accepts_lone_surrogate(tmp_path, extension, expected):
    text, path = "a\udc80\u2028\r", tmp_path / f"a.{extension}"
    chunk = create_result_chunk(text, note=text).map_units(lambda unit: replace(unit, lemma=text))
    WRITERS[extension].write([chunk], path)
    (chunk,) = metaverb.read(path)
    assert {chunk.name, *(unit.lemma for unit in chunk.units)} == {expected}
    assert chunk.sentences[0].meta == {"note": text}


def test_write_parquet_matches_jsonl_in_pyarrow(run_cli, saved_units):
    run_cli("detect", saved_units, "-o", "a.parquet")
    rows = pyarrow.parquet.read_table("a.parquet").to_pylist()
    absent_values = {"meta": "{}", "conllu": None, "unit_filter": None}
    assert rows == [record | absent_values for record in run_cli("detect", saved_units, "-f", "jsonl").records]


@pytest.mark.parametrize("content", [b"", b"PAR1 truncated", b"PAR1" + b"\xff" * 9 + b"\x08\0\0\0PAR1"])
def test_read_parquet_reports_corrupt_file_in_one_line(tmp_path, capfd, caplog, content):
    Path(tmp_path, "a.parquet").write_bytes(content)
    with pytest.raises(metaverb.MetaverbError):
        list(metaverb.read(tmp_path / "a.parquet"))
    assert "a.parquet" in caplog.text
    assert "panicked" not in capfd.readouterr().err


@pytest.mark.parametrize("is_reviewed", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_converting_results_keeps_every_unit(run_cli, saved_units, encoding, is_reviewed):
    Path("copy.jsonl").write_text(Path(saved_units).read_text("utf-8"), encoding)
    result = run_cli("detect", "copy.jsonl", "-o", "sheet.csv")
    assert "Only verbs were written" in result.err
    write_rows("done.csv", [row | {"decision": "unsure"} for row in read_rows("sheet.csv")])
    result = run_cli("detect", "copy.jsonl", *["--reviewed", "done.csv"] * is_reviewed, "-o", "a.parquet")
    assert "Only verbs" not in result.err
    assert metaverb.read("a.parquet").to_arrow()["text"] == metaverb.read(saved_units).to_arrow()["text"]


def test_corpus_logs_filter_of_saved_results_once(saved_units, caplog):
    metaverb.read(saved_units, where="metaphor=true").save("a.jsonl")
    corpus = metaverb.read("a.jsonl")
    assert list(corpus) == list(corpus.filter("doc=*"))
    assert caplog.text.count("hold only the units whose metaphor") == 1
