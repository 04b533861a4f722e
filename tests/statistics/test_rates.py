from pathlib import Path

import pytest
from support import EXAMPLES, read_rows

import metaverb


@pytest.fixture
def records(detect):
    options = ("--meta", EXAMPLES / "people.xlsx", "--where", "speaker!=interviewer")
    detect(EXAMPLES / "interviews", None, *options, "-o", "saved.jsonl")
    return detect("saved.jsonl", None)


def test_rates_counts_by_group(run_cli, records):
    assert run_cli("rates", "saved.jsonl", "--by", "Group", "-o", "rates.csv").status == 0
    farmers, nurses, difference = read_rows("rates.csv")
    nurse_records = [record for record in records if record["meta"]["group"] == "nurses"]
    words, metaphors = (
        sum(r["words"] for r in nurse_records),
        sum(verb["metaphor"] for r in nurse_records for verb in r["verbs"]),
    )
    assert (nurses["speakers"], nurses["words"], nurses["metaphorical"]) == ("6", str(words), str(metaphors))
    rate = "per 1,000 words"
    assert float(nurses[rate]) == pytest.approx(1000 * metaphors / words, abs=0.001)
    assert float(difference[rate]) == pytest.approx(float(farmers[rate]) - float(nurses[rate]), abs=0.002)


def test_rates_by_kind_share_all_words(run_cli, records):
    run_cli("rates", "saved.jsonl", "--by", "kind", "-o", "rates.csv")
    rows = [row for row in read_rows("rates.csv") if not row["minus"]]
    assert {row["words"] for row in rows} == {str(sum(record["words"] for record in records))}
    assert sum(int(row["verbs"]) for row in rows) == sum(len(record["verbs"]) for record in records)


def test_rates_omit_interval_for_few_clusters(run_cli, records):
    result = run_cli("rates", "saved.jsonl", "--by", "doc", "-o", "rates.csv")
    assert "fewer than 5" in result.out
    assert [row["per 100 verbs, low"] for row in read_rows("rates.csv")] == [""] * 12


def test_rates_reject_unknown_field_and_mixed_thresholds(run_cli, records):
    run_cli("rates", "saved.jsonl", "--by", "grop").assert_error("'grop'", "group")
    run_cli("detect", EXAMPLES / "speech.txt", "--threshold", "0.9", "-o", "strict.jsonl")
    run_cli("rates", "saved.jsonl", "strict.jsonl").assert_error("threshold")
    assert run_cli("rates", "saved.jsonl", "strict.jsonl", "--threshold", "0.5").status == 0


def test_rates_accept_empty_input(run_cli):
    Path("empty.txt").touch()
    assert run_cli("rates", "empty.txt", "-o", "report.html").status == 0
    assert Path("report.html").exists()


def test_rates_merge_spellings_of_group(run_cli):
    Path("a.csv").write_text("town,text\nZürich,We ran.\n ZU\u0308RICH,We fell.\n,We sat.\n", encoding="utf-8")
    run_cli("rates", "a.csv", "--by", "town", "-o", "rates.csv")
    assert [(row["group"], row["documents"]) for row in read_rows("rates.csv")] == [("Zürich", "2"), ("(none)", "1")]


def test_rates_count_selected_units(run_cli, saved_units):
    assert "per 100 verbs" in run_cli("rates", saved_units).out
    assert "verbs" not in run_cli("rates", saved_units, "--pos", "all").out
    run_cli("rates", saved_units, "--pos", "verb,noun,adj", "--by", "pos", "-o", "rates.csv")
    rows = [(row["group"], row["words"], row["units"], row["per 100 units"]) for row in read_rows("rates.csv")[:3]]
    assert rows == [("VERB", "48", "12", "50.0"), ("ADJ", "48", "6", "100.0"), ("NOUN", "48", "18", "0.0")]


def test_rates_group_verbs_by_metadata_named_pos(run_cli):
    Path("a.csv").write_text("pos,text\nleft,We ran.\nright,We fell.\n")
    run_cli("rates", "a.csv", "--by", "pos", "-o", "rates.csv")
    assert [row["group"] for row in read_rows("rates.csv")[:2]] == ["left", "right"]


def test_rates_compare_parties_within_domain(run_cli, speeches):
    result = run_cli("rates", speeches, "--by", "domain", "--by", "party", "-o", "rates.csv")
    rows = read_rows("rates.csv")
    heights = [(row["party"], row["words"], row["metaphorical"]) for row in rows if row["domain"] == "height"]
    assert heights == [("Left", "2000", "0"), ("Right", "2000", "30"), ("", "", "")]
    differences = [(row["group"], row["minus"]) for row in rows if row["minus"]]
    assert differences == [("war / Left", "war / Right"), ("height / Left", "height / Right")]
    assert "war: Left - Right" in result.out


def test_rates_compare_many_groups_with_largest(save_documents):
    path = save_documents(([], {"town": name}) for name in "abccdefg")
    differences = metaverb.read(path).compute_rates("town").differences
    assert [difference.name for difference in differences] == [f"{name} - c" for name in "abdefg"]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("domain", ["news", "(none)"]),
        ("unit.domain", ["war", "(none)"]),
        ("kind", ["single verb"]),
        ("meta.kind", ["letter", "(none)"]),
        ("metaphor", ["true", "false"]),
        ("subject", ["tax"]),
        ("novelty:0.25", ["[-0.5, -0.25)"]),
    ],
)
def test_rates_resolve_field_names(save_documents, key, expected):
    path = save_documents([(["fight"], {}), ([], {"domain": "news", "kind": "letter"})])
    assert [rate.group for rate in metaverb.read(path).compute_rates(key).rates] == expected


def test_rates_keep_columns_distinct(run_cli, save_documents):
    path = save_documents([([], {"group": "a", "words": "few"})])
    run_cli("rates", path, "--by", "group", "--by", "words", "-o", "rates.csv")
    (row,) = read_rows("rates.csv")
    assert (row["group"], row["meta.group"], row["words"], row["meta.words"]) == ("a / few", "a", "100", "few")


def test_rates_give_rare_group_two_significant_digits(run_cli, save_documents):
    path = save_documents([(["soar"], {})] + [(["fight"], {})] * 39)
    lines = run_cli("rates", path, "--by", "domain").out.splitlines()
    assert [line.split()[5] for line in lines[2:4]] == ["9.75", "0.25"]


@pytest.mark.parametrize("command", ["rates", "keyness"])
def test_table_names_counted_parts_of_speech(run_cli, saved_units, command):
    run_cli("detect", saved_units, "--pos", "verb,adj", "--where", "score>0.1", "-o", "a.parquet")
    default = run_cli(command, "a.parquet", "--by", "doc")
    assert (
        "The units are verbs. The saved results also hold adjectives; to include them, add --pos adj,verb."
        in default.out
    )
    assert "Only the units whose score is greater than 0.1 were counted" in default.out
    assert not default.err
    chosen = run_cli(command, "a.parquet", "--by", "doc", "--pos", "adj,verb")
    assert "The units are adjectives and verbs. Only" in chosen.out
    run_cli(command, "a.parquet", "--by", "nothing").assert_error("no field")
