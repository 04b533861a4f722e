"""Files that a release wrote keep opening. They are never regenerated; the one decision in them is synthetic."""

import json
import shutil

import pytest
from support import ROOT, add_decisions, read_rows, write_rows

from metaverb.review.gold import create_gold_sentences
from metaverb.review.sheet import read_sheet

STORED = ROOT / "tests/stored"


@pytest.mark.parametrize("name", ["results-1.jsonl", "results-1.parquet", "shards-1"])
def test_results_format_1_open_whole(run_cli, name):
    stored_records = map(json.loads, (STORED / "results-1.jsonl").read_text("utf-8").splitlines())
    for stored, record in zip(stored_records, run_cli("detect", STORED / name, "-f", "jsonl").records, strict=True):
        for stored_verb, verb in zip(stored.pop("verbs"), record["verbs"], strict=True):
            assert stored_verb.items() <= verb.items()
        assert (stored | {"format": 2, "pos": "verb"}).items() <= record.items()


def test_sheet_format_1_keeps_decisions():
    sheet = read_sheet(STORED / "sheet-1.csv")
    assert [row.decision for row in sheet.rows] == ["literal", None]
    assert [(verb.text, verb.metaphor) for verb in create_gold_sentences(sheet)[0].verbs] == [("soared", False)]


@pytest.mark.parametrize("name", ["sheet-1.csv", "sheet-1.xlsx"])
def test_sheet_format_1_matches_its_results(run_cli, name):
    run_cli("rates", STORED / "results-1.jsonl", "--reviewed", STORED / name).assert_error("no decision")
    # In format 1, a column "pos" is the user's metadata.
    write_rows(name, [row | {"pos": "left"} for row in add_decisions(read_rows(STORED / name), 2)])
    assert run_cli("rates", STORED / "results-1.jsonl", "--reviewed", name, "-o", "rates.csv").status == 0
    assert [row["metaphorical"] for row in read_rows("rates.csv")] == ["2", "1"]


def test_sheet_format_2_corrects_rates_of_its_strata(run_cli):
    write_rows("a.csv", add_decisions(read_rows(STORED / "sheet-2.csv"), 2))
    assert run_cli("rates", STORED / "results-1.jsonl", "--reviewed", "a.csv", "-o", "rates.csv").status == 0
    assert [row["rates"] for row in read_rows("rates.csv")] == ["model", "corrected"]


def test_sheet_format_1_puts_decision_into_results(run_cli):
    command = ("detect", STORED / "results-1.jsonl", "--reviewed", STORED / "sheet-1.csv", "-f", "jsonl")
    verbs = [verb for record in run_cli(*command).records for verb in record["verbs"]]
    assert [(verb["decision"], verb["metaphor"], verb["annotations"]) for verb in verbs] == [
        ("literal", False, []),
        (None, True, []),
    ]


def test_sheet_format_1_is_replaced_only_if_unchanged(run_cli):
    shutil.copy(STORED / "sheet-1.xlsx", "a.xlsx")
    assert run_cli("detect", STORED / "results-1.jsonl", "-o", "a.xlsx").status == 0
    shutil.copy(STORED / "sheet-1.csv", "a.csv")
    run_cli("detect", STORED / "results-1.jsonl", "-o", "a.csv").assert_error("was changed")
