import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from support import EXAMPLES, create_result_chunk, get_predictions, read_rows, write_rows

from metaverb.io.writers import WRITERS
from metaverb.review import workbook

CUPT = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE
# sent_id = s1
# a free comment
1-2\tShe's\t_\t_\t_\t_\t_\t_\t_\t_\t*
1\tShe\tshe\tPRON\tPRP\t_\t3\tnsubj\t_\t_\t_
2\t's\thave\tAUX\tVBZ\t_\t3\taux\t_\t_\t_
3\tgiven\tgive\tVERB\tVBN\tTense=Past\t0\troot\t_\tOwn=1\t_
3.1\tgiven\tgive\tVERB\t_\t_\t_\t_\t3:conj\t_\t*
4\tit\tit\tPRON\tPRP\t_\t3\tobj\t_\t_\t_
5\tup\tup\tADP\tRP\t_\t3\tcompound:prt\t_\t_\t_

"""


@pytest.mark.parametrize("output_format", ["text", "jsonl", "csv", "conllu", "cupt", "html"])
def test_writers_accept_saved_results_without_model(run_cli, monkeypatch, output_format):
    shutil.copytree(EXAMPLES / "interviews", "in")
    Path("in/a.cupt").write_text(CUPT)
    Path("in/empty.txt").touch()
    direct = run_cli("detect", "in", "--format", output_format)
    run_cli("detect", "in", "-o", "saved.jsonl")
    monkeypatch.delattr("metaverb.loading.load")
    assert run_cli("detect", "saved.jsonl", "--format", output_format)[:2] == direct[:2]
    assert direct.status == 0


def test_saved_results_take_new_threshold(detect):
    strict = detect(EXAMPLES / "speech.txt", None, "--threshold", "0.9")
    detect(EXAMPLES / "speech.txt", None, "-o", "saved.jsonl")
    assert detect("saved.jsonl", None, "--threshold", "0.9") == strict


@pytest.mark.parametrize(("change", "words"), [({"format": 3}, "Upgrade"), ({"word_spans": [[0, 1]]}, "corrupt")])
def test_saved_results_reject_invalid_record(detect, run_cli, change, words):
    (record,) = detect("a.txt", "We ran.")
    Path("saved.jsonl").write_text(json.dumps(record | change))
    run_cli("detect", "saved.jsonl").assert_error("line 1", words)


def test_write_cupt_preserves_treebank(run_cli):
    Path("a.cupt").write_text(CUPT)
    written = run_cli("detect", "a.cupt", "--format", "cupt").out
    before, after = ([line.split("\t") for line in text.split("\n")] for text in (CUPT, written))
    assert [after.pop(3), after.pop(3)] == [["# source_sent_id = . . s1"], ["# text = She's given it up"]]
    assert [cells[:9] for cells in after] == [cells[:9] for cells in before]
    assert after[6][9].startswith("Own=1|Idiomatic=Yes|Metaphor=")
    assert [cells[10] for cells in after[3:10]] == ["*", "*", "*", "1:VPC.full", "*", "*", "1"]
    Path("b.cupt").write_text(written)
    assert run_cli("detect", "b.cupt", "--format", "cupt").out == written
    assert "VMWE=1:VPC.full" in run_cli("detect", "a.cupt", "--format", "conllu").out


def test_write_brat_joins_separated_members(run_cli, detect):
    records = detect("a.txt", "😀 Sales took\r\noff.\n\nShe gave the whole idea up.")
    run_cli("detect", "a.txt", "-o", "out.brat")
    text = Path("out.brat/a_txt.txt").read_bytes().decode()
    fragments = []
    for line in Path("out.brat/a_txt.ann").read_text("utf-8").splitlines():
        if line.startswith("T"):
            _, kind_and_offsets, covered = line.split("\t")
            offsets = [offset.split() for offset in kind_and_offsets.partition(" ")[2].split(";")]
            fragments.append([text[int(start) : int(end)] for start, end in offsets])
            assert " ".join(fragments[-1]) == covered
    assert fragments == [["took  off"], ["gave", "up"]]
    assert len(get_predictions(records)) == 2
    run_cli("detect", "a.txt", "-o", "out.brat").assert_error("exists")


def test_write_workbook_lays_out_concordance(run_cli):
    Path("a.txt").write_text("Later she gave the whole idea up.")
    run_cli("detect", "a.txt", "-o", "a.xlsx")
    (row,) = read_rows("a.xlsx")
    cells = [row[name] for name in ("doc", "left", "verb", "right", "lemma", "kind", "decision")]
    assert cells == ["a.txt", "Later she", "gave … up", "the whole idea up.", "give up", "phrasal verb", ""]
    sheet = openpyxl.load_workbook("a.xlsx").worksheets[0]
    assert (sheet.freeze_panes, sheet.auto_filter.ref[:3]) == ("A2", "A1:")
    assert sheet.data_validations.dataValidation[0].formula1 == '"metaphor,literal,unsure,not a verb"'


def test_writers_escape_user_text(run_cli):
    row = {"=name": "=1+1", "id": "007", "score": "-3", "text": "=SUM(A1) soared @home \x1b[2J\x9b and we ran"}
    write_rows("in.csv", [row])
    for name in ("a.xlsx", "a.csv"):
        run_cli("detect", "in.csv", "-o", name)
    assert {cell.data_type for cells in openpyxl.load_workbook("a.xlsx").active for cell in cells} == {"s", "n"}
    assert {"=name": "=1+1", "id": "007"}.items() <= read_rows("a.xlsx")[0].items()
    assert {"'=name": "'=1+1", "left": "'=SUM(A1)", "meta.score": "-3"}.items() <= read_rows("a.csv")[0].items()
    for output_format in ("text", "jsonl", "csv", "conllu"):
        assert not {"\x1b", "\x9b"} & set(run_cli("detect", "in.csv", "--format", output_format).out)


def test_write_workbook_rejects_oversized_sheet(run_cli, monkeypatch):
    write_rows("in.csv", [{"text": "We ran.", "extra": "x" * 40_000}])
    run_cli("detect", "in.csv", "-o", "a.xlsx").assert_error("'extra'", ".csv")
    monkeypatch.setattr(workbook, "MAX_ROWS", 5)
    run_cli("detect", EXAMPLES / "speech.txt", "-o", "a.xlsx").assert_error("5 rows", ".csv")
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_write_terminal_describes_selected_units(run_cli, saved_units):
    lines = [
        "    metaphor 0.90  crushed  domain: force; subject: tax; object: firm",
        "    metaphor 0.80  bitter   adjective; domain: food",
        '    literal  0.20  gave up  idiomatic phrasal verb "give up"',
    ]
    assert run_cli("detect", saved_units, "--pos", "all").out.splitlines()[2:5] == lines
    assert run_cli("detect", saved_units).out.splitlines()[2:5] == [lines[0], lines[2], ""]
    assert run_cli("detect", saved_units, "--pos", "adj").out.splitlines()[2:4] == [lines[1].replace("r   ", "r  "), ""]


def test_write_conllu_annotates_selected_units(run_cli, saved_units):
    lines = run_cli("detect", saved_units, "--pos", "verb,adj", "-f", "conllu").out.splitlines()
    rows = {cells[1]: [cells[2], cells[3], cells[9]] for line in lines[3:12] for cells in [line.split("\t")]}
    assert rows["bitter"] == ["bitter", "ADJ", "Metaphor=Yes|MetaphorScore=0.8"]
    assert rows["gave"] == ["give", "VERB", "Idiomatic=Yes|Metaphor=No|MetaphorScore=0.2|VMWE=1:VPC.full"]
    assert rows["firms"] == ["_", "_", "_"]


def test_write_brat_declares_every_type_and_attribute(run_cli, saved_units):
    run_cli("detect", saved_units, "--pos", "all", "-o", "out.brat")
    rows = [line.split() for line in Path("out.brat/0_txt.ann").read_text().splitlines() if line[0] in "TA"]
    assert {row[1] for row in rows} <= set(Path("out.brat/annotation.conf").read_text().split())
    attributes = [row for row in rows if row[0][0] == "A"]
    assert attributes == [["A1", "Metaphor", "T2"], ["A2", "Metaphor", "T5"], ["A3", "Idiomatic", "T7"]]


def test_concordance_has_unit_columns(run_cli, saved_units):
    run_cli("detect", saved_units, "--pos", "verb,adj", "-o", "a.xlsx")
    crushed, bitter, gave_up = read_rows("a.xlsx")[:3]
    names = ("pos", "subject", "object", "idiomatic", "novelty", "domain", "basic_sense")
    assert [crushed[name] for name in names] == ["VERB", "tax", "firm", "no", -0.25, "force", "press until broken"]
    assert [bitter[name] for name in names] == ["ADJ", "", "", "", "", "food", ""]
    assert (gave_up["label"], gave_up["idiomatic"]) == ("literal", "yes")


def test_concordance_keeps_metadata_named_like_unit_column(run_cli):
    WRITERS["jsonl"].write([create_result_chunk("a", domain="news", pos="left")], Path("a.jsonl"))
    run_cli("detect", "a.jsonl", "--pos", "adj", "-o", "a.csv")
    run_cli("agree", "a.csv", "-o", "merged.csv")
    for (row,) in (read_rows("a.csv"), read_rows("merged.csv")):
        assert [row[name] for name in ("domain", "pos", "unit.domain", "unit.pos")] == ["news", "left", "food", "ADJ"]


@pytest.mark.parametrize("extension", ["txt", "csv", "xlsx", "conllu", "cupt", "brat"])
def test_writers_replace_control_characters(run_cli, extension):
    text = "\x1b]0;x\x07Prices soared \u202e\x9b at www.exa\x1b[2Jmple.com\x7f."
    Path("a.jsonl").write_text(json.dumps({"text": text, "speaker": text, "field\x9b": text}))
    Path("b.cupt").write_text(CUPT.replace("free", "\x9b").replace("Own", "\u202e"), encoding="utf-8")
    path = Path(f"out.{extension}")
    assert run_cli("detect", "a.jsonl", "b.cupt", "-o", path).status == 0
    if extension == "xlsx":
        content = "".join(f"{name}{cell}" for row in read_rows(path) for name, cell in row.items())
    else:
        content = "".join(file.read_text("utf-8") for file in (path.iterdir() if path.is_dir() else [path]))
    assert "soared" in content
    assert not set("\x07\x1b\x7f\x9b\u202e") & set(content)
