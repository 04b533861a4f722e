import pickle
from pathlib import Path

import pytest

import metaverb
from metaverb.fields import get_encoded_value
from metaverb.io.encoded_units import select_pos, view_units
from metaverb.io.unit_fields import UNIT_FIELDS, find_stored_fields, get_unit_column
from metaverb.parts_of_speech import ALL_POS, parse_pos


@pytest.fixture(params=["jsonl", "parquet"])
def corpus(request, saved_units):
    metaverb.read(saved_units).save(path := f"copy.{request.param}")
    return metaverb.read(path)


def test_view_units_matches_whole_units(corpus):
    for name in (*UNIT_FIELDS, "annotator's column"):
        for sentence in next(iter(corpus)).sentences:
            views = view_units(sentence, ALL_POS, find_stored_fields([name]))
            assert get_encoded_value(sentence, "other_units")
            assert get_unit_column(views, name) == get_unit_column([*sentence.verbs, *sentence.other_units], name)


@pytest.mark.parametrize("pos", ["verb", "noun", "verb,adj,prep"])
def test_select_pos_matches_chunk_method(corpus, pos):
    assert [select_pos(chunk, parse_pos(pos)) for chunk in corpus] == [c.select_pos(parse_pos(pos)) for c in corpus]


def test_filtered_units_survive_pickling(corpus):
    expected = [unit for chunk in corpus for unit in chunk.units if unit.pos != "NOUN" and unit.score > 0.5]
    chunks = pickle.loads(pickle.dumps(list(corpus.filter("pos!=noun").filter("score>0.5"))))
    assert [unit for chunk in chunks for unit in chunk.units] == expected
    assert {unit.pos for unit in expected} > {"VERB"}


def test_rates_reports_corrupt_field_of_view(run_cli, saved_units):
    path = Path(saved_units)
    before, key, after = path.read_text("utf-8").partition('"units": ')
    path.write_text(before + key + after.replace('"score": ', '"score": null, "old": ', 1), "utf-8")
    run_cli("rates", path, "--pos", "all").assert_error("line 1", "corrupt")
