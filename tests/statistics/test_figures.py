import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import add_decisions, read_rows, write_rows

import metaverb
from metaverb.figures.rates import draw_rates


def read_text(path):
    return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())


@pytest.mark.parametrize(
    ("arguments", "labels"),
    [
        ("rates", ["all", "Metaphorical verbs per 1,000 words", "Metaphorical verbs per 100 verbs"]),
        ("rates --by domain --by party", ["war", "height", "Left", "Right", "Missing values are not shown"]),
        ("rates --by doc", ["32 of 40", "An open point has no interval"]),
        ("rates --by year:10 --by party", ["slope", "per year", "Left", "1980"]),
        ("rates --by year --by domain", ["war", "height", "slope"]),
        ("keyness --by party --of domain", ["Left", "war", "Log ratio", "30 : 0"]),
        ("keyness --by party --of object", ["No metaphorical item"]),
    ],
)
def test_figure_has_labels(run_cli, speeches, arguments, labels):
    assert run_cli(*arguments.split(), speeches, "-o", "a.svg").status == 0
    assert [label for label in labels if label not in read_text("a.svg")] == []


def test_figure_plots_estimates(speeches):
    table = metaverb.read(speeches).compute_rates("party")
    axes = draw_rates(table.counts, table.rates, [], []).axes[0]
    value, low, high = table.rates[0].per_1000_words
    assert [list(line.get_xdata()) for line in axes.lines[:2]] == [[low, high], [value]]


@pytest.mark.parametrize(("extension", "signature"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_figure_is_reproducible(speeches, extension, signature):
    table = metaverb.read(speeches).compute_rates("party")
    for name in "ab":
        table.save(f"{name}.{extension}")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()
    assert Path(f"a.{extension}").read_bytes().startswith(signature)


def test_figure_shows_corrected_rates(run_cli, speeches):
    run_cli("detect", speeches, "-o", "sheet.csv")
    write_rows("sheet.csv", add_decisions(read_rows("sheet.csv"), 5))
    assert run_cli("rates", speeches, "--by", "party", "--reviewed", "sheet.csv", "-o", "a.svg").status == 0
    assert "corrected by review" in read_text("a.svg")


def test_figure_accepts_empty_input(run_cli):
    Path("empty.txt").touch()
    assert run_cli("rates", "empty.txt", "-o", "a.png")[::2] == (0, "")


def test_figure_reports_missing_glyphs(run_cli, save_documents):
    path = save_documents([([], {"town": "東京"})])
    assert "the font lacks" in run_cli("rates", path, "--by", "town", "-o", "a.pdf").err


def test_figure_names_missing_extra(run_cli, speeches, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    run_cli("rates", speeches, "-o", "a.svg").assert_error("'figures' extra")


def test_keyness_figure_omits_untested_items(run_cli, save_documents):
    documents = [(["fight"] * (3 if index % 2 else 1), {"party": "AB"[index % 2]}) for index in range(12)]
    run_cli(
        "keyness",
        save_documents([*documents, (["fight"] * 3 + ["soar"], {"party": "B"})]),
        "--by",
        "party",
        "-o",
        "a.svg",
    )
    assert "fight" in read_text("a.svg")
    assert "soar" not in read_text("a.svg")
