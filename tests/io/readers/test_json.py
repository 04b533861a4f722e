import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from input_support import read_file, read_texts

from metaverb import MetaverbError

RECORDS = [{"id": 1, "text": "We ran."}, {"id": 2, "text": "We sat."}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps({"data": RECORDS, "count": 2}, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        '\n ["We ran." , "We sat."]\n',
    ],
    ids=["array", "wrapped", "lines", "strings"],
)
def test_read_json_gives_document_per_item(tmp_path, content):
    assert read_texts(tmp_path / "a.json", content) == ["We ran.", "We sat."]


def test_read_json_reads_array_with_jsonl_extension(tmp_path):
    assert read_texts(tmp_path / "a.jsonl", json.dumps(RECORDS)) == ["We ran.", "We sat."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"text": "a"}, {"text": ', "item 2: not valid JSON"),
        ('[{"text": "a"} {"text": "b"}]', "item 1: not valid JSON"),
        ('["a", 7]', "item 2: neither a string"),
        ('["a"] ["b"]', "follows the end"),
        ("[" * 100_000, "not valid JSON"),
        ('{"a": [{"text": "a"}], "b": [{"text": "b"}]}', "no single array"),
    ],
    ids=range(6),
)
def test_read_json_rejects_invalid_content(tmp_path, content, message):
    with pytest.raises(MetaverbError, match=message):
        read_file(tmp_path / "a.json", content)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    items=st.lists(st.tuples(st.text('a ,]}"\\é'), st.sampled_from([0, 65_500, 200_000])), max_size=4),
    indent=st.sampled_from([None, 1]),
)
def test_read_json_round_trips_across_blocks(tmp_path, items, indent):
    content = json.dumps([{"padding": "x" * length, "text": text} for text, length in items], indent=indent)
    assert read_texts(tmp_path / "a.json", content) == [text for text, _ in items]


def test_read_json_joins_formatted_runs(tmp_path):
    content = json.dumps({"messages": [{"text": ["We ", {"type": "bold", "text": "gave"}, " up."]}]})
    assert read_texts(tmp_path / "a.json", content) == ["We gave up."]


@pytest.mark.parametrize(
    "content",
    [
        '{"id": [7, 8], "text": ["We ran.", "We sat."]}',
        '{"id": {"0": 7, "1": 8}, "text": {"0": "We ran.", "1": "We sat."}}',
    ],
)
def test_read_json_reads_object_of_columns(tmp_path, content):
    documents = read_file(tmp_path / "a.json", content)
    assert [(document.text, document.meta["id"]) for document in documents] == [("We ran.", 7), ("We sat.", 8)]
