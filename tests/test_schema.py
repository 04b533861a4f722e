import json
import pickle

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaverb.document import Sentence
from metaverb.schema import create_json_schema, from_record, to_json, to_record
from metaverb.units import Argument, Expression, LexicalUnit, Verb

TEXTS = st.text(st.characters(), max_size=3)
SPANS = st.tuples(st.integers(0, 9), st.integers(0, 9))


def draw_tuples(items):
    return st.lists(items, max_size=2).map(tuple)


UNIT_FIELDS = {
    **dict.fromkeys(("text", "lemma", "pos"), TEXTS),
    **dict.fromkeys(("domain", "basic_sense"), st.none() | TEXTS),
    **dict.fromkeys(("score", "novelty"), st.none() | st.floats(0, 1)),
    "spans": draw_tuples(SPANS),
    "head": SPANS,
    "metaphor": st.booleans(),
    "arguments": draw_tuples(st.builds(Argument, TEXTS, TEXTS, SPANS)),
}
EXPRESSIONS = st.builds(Expression, TEXTS, TEXTS, draw_tuples(SPANS), TEXTS)
VERBS = st.builds(Verb, category=st.none() | TEXTS, expressions=draw_tuples(EXPRESSIONS), **UNIT_FIELDS)
SENTENCES = st.builds(
    lambda text, spans, verbs, units: Sentence(text, 0, spans, verbs, other_units=units),
    *(TEXTS, draw_tuples(SPANS), draw_tuples(VERBS), draw_tuples(st.builds(LexicalUnit, **UNIT_FIELDS))),
)
VALIDATOR = jsonschema.Draft202012Validator(create_json_schema(Sentence))


@given(SENTENCES)
def test_record_round_trip(sentence):
    record = json.loads(to_json(to_record(sentence)).encode())
    VALIDATOR.validate(record)
    assert from_record(Sentence, record) == sentence


def test_from_record_defaults_missing_keys():
    verb = from_record(Verb, {"text": "ran", "lemma": "run", "spans": [[0, 3]], "head": [0, 3]})
    assert (verb.pos, verb.novelty, verb.arguments, verb.idiomatic) == ("VERB", None, (), False)
    with pytest.raises(ValueError, match="lemma"):
        from_record(Verb, {"text": "ran", "spans": [[0, 3]], "head": [0, 3]})


def test_lazy_field_is_computed_once_and_pickled_as_value():
    calls = []
    verb = Verb("ran", "run", ((0, 3),), (0, 3), domain=lambda unit: calls.append(unit.lemma) or "motion")
    assert calls == []
    assert pickle.loads(pickle.dumps(verb)).domain == verb.domain == "motion"
    assert calls == ["run"]
