"""A unit as a flat row of scalar values, for tables, groups and the report."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from metaverb.io.encoded_units import FieldSet
from metaverb.parts_of_speech import ALL_POS, POS_NAMES, VERB_POS, PosSet
from metaverb.schema import get_fields
from metaverb.units import LexicalUnit, Verb

ARGUMENT_ROLES = ("subject", "object")
# The lemmas of all of a unit's arguments.
TOPIC_FIELD = "topic"
# The data model's scalar fields, then those that are derived from its others.
UNIT_FIELDS = (
    *(field.attribute for field in get_fields(Verb) if not field.is_list and field.value_type in (str, float, bool)),
    "kind",
    *ARGUMENT_ROLES,
)


def get_unit_field(unit: LexicalUnit, name: str) -> Any:
    """Return the field `name` of `unit`: None if it lacks it, and the lemma of an argument.

    A name that is none of `UNIT_FIELDS` means an annotator's column. So does any name after "review.".
    """
    if name not in UNIT_FIELDS:
        return unit.get_annotation(name.removeprefix("review.")) if unit.annotations else None
    if name in ARGUMENT_ROLES:
        argument = unit.get_argument(name)
        return argument and argument.lemma
    return getattr(unit, name, None)


def get_unit_column(units: Sequence[LexicalUnit], name: str) -> list[Any]:
    """Return `get_unit_field` of each of `units`, in a fraction of the time."""
    if name in ARGUMENT_ROLES:
        return [get_unit_field(unit, name) if unit.arguments else None for unit in units]
    if name not in UNIT_FIELDS:
        return [get_unit_field(unit, name) if unit.annotations else None for unit in units]
    return list(map(getattr, units, repeat(name), repeat(None)))


def find_stored_fields(names: Iterable[str]) -> FieldSet:
    """Return "pos" and the stored fields behind `names`: unit fields, `TOPIC_FIELD` or annotators' columns."""
    sources = {"kind": "pos", **dict.fromkeys((*ARGUMENT_ROLES, TOPIC_FIELD), "arguments")}
    return frozenset(["pos", *(sources.get(name, name if name in UNIT_FIELDS else "annotations") for name in names)])


def get_label(unit: LexicalUnit) -> str:
    """Return the model's decision on `unit`: "metaphor" or "literal"."""
    return "metaphor" if unit.metaphor else "literal"


def describe_pos(pos: PosSet) -> str:
    """Return the selection `pos` in words, such as "adjectives, nouns and verbs"."""
    if pos == ALL_POS:
        return "words of all parts of speech"
    *others, last = sorted(re.sub("y$", "ie", POS_NAMES[tag]) + "s" for tag in pos)
    return f"{', '.join(others)}{' and ' * bool(others)}{last}"


def get_unit_noun(pos: PosSet) -> str:
    """Return what output calls a unit of the selection `pos`: "verb" or "unit"."""
    return "verb" if pos == VERB_POS else "unit"
