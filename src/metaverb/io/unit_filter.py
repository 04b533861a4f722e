"""Filter units by their fields. Every sentence stays, so the words that a rate divides by do too."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from metaverb.document import DocumentChunk, Sentence
from metaverb.errors import MetaverbError
from metaverb.io.conditions import Condition, Matcher, create_matchers
from metaverb.io.encoded_units import filter_other_units
from metaverb.io.errors import NoMatchError, OptionError
from metaverb.io.unit_fields import ARGUMENT_ROLES, TOPIC_FIELD, UNIT_FIELDS, find_stored_fields, get_unit_column
from metaverb.parts_of_speech import ALL_POS, format_pos, parse_pos
from metaverb.units import LexicalUnit

logger = logging.getLogger(__name__)

FILTER_FIELDS = (*UNIT_FIELDS, TOPIC_FIELD)

_BOOLEAN_FIELDS = ("metaphor", "idiomatic")
_BOOLEANS = {**dict.fromkeys(("true", "yes", "1"), "true"), **dict.fromkeys(("false", "no", "0"), "false")}


class UnitFilter:
    """Keeps the units that satisfy every condition, in one pass over a stream.

    Args:
        conditions: Conditions on `FILTER_FIELDS`, or on the columns that annotators added.

    Raises:
        OptionError: A value is one that its field never has.
    """

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._matchers = create_matchers(conditions, _get_item_parser)
        self._fields = find_stored_fields(matcher.field for matcher in self._matchers)

    def describe(self) -> str:
        """Return the conditions in words, or "" if there are none."""
        return " and ".join(f"{matcher.field} {matcher.describe()}" for matcher in self._matchers)

    def filter(self, chunks: Iterable[DocumentChunk], is_whole_input: bool = True) -> Iterator[DocumentChunk]:
        """Yield `chunks` with only their matching units, and with the conditions recorded in `model_info`.

        Args:
            chunks: Results.
            is_whole_input: Whether `chunks` are all of the input, so that a lack of matches can be reported.

        Raises:
            NoMatchError: There were sentences, and no selected unit matched.
            OptionError: No unit has a field that a condition names.
        """
        description, has_match, pos = self.describe(), False, None
        unknown_fields = {matcher.field for matcher in self._matchers}.difference(FILTER_FIELDS)
        for chunk in chunks:
            assert chunk.model_info
            if unknown_fields:
                unknown_fields -= {annotation.name for unit in chunk.units for annotation in unit.annotations}
            unit_filter = " and ".join(filter(None, [chunk.model_info.unit_filter, description]))
            chunk = replace(
                chunk,
                sentences=tuple(map(self._filter_sentence, chunk.sentences)),
                model_info=replace(chunk.model_info, unit_filter=unit_filter),
            )
            has_match, pos = has_match or bool(chunk.units), chunk.pos if chunk.sentences else pos
            yield chunk
        if pos is None or not is_whole_input:
            return
        if unknown_fields:
            raise OptionError(
                f"--where: units have no field {min(unknown_fields)!r}. Choose from: {', '.join(FILTER_FIELDS)}."
            )
        if not has_match:
            hints = [] if pos == ALL_POS else [f"Only --pos {format_pos(pos)} was searched."]
            raise NoMatchError(f"unit whose {description}", hints)
        for matcher in self._matchers:
            for warning in matcher.list_warnings():
                among = "" if matcher is self._matchers[0] else " that meet the earlier conditions"
                logger.warning("In the units%s, %s %s", among, matcher.field, warning)

    def _filter_sentence(self, sentence: Sentence) -> Sentence:
        verbs = tuple(compress(sentence.verbs, self._create_mask(sentence.verbs)))
        other_units = filter_other_units(sentence, self._fields, self._create_mask)
        return sentence.copy_with(verbs=verbs, other_units=other_units, is_filtered=True)

    def _create_mask(self, units: Sequence[LexicalUnit]) -> list[bool]:
        mask = _match_units(self._matchers[0], units)
        for matcher in self._matchers[1:]:
            matches = iter(_match_units(matcher, list(compress(units, mask))))
            mask = [is_kept and next(matches) for is_kept in mask]
        return mask


def _match_units(matcher: Matcher, units: Sequence[LexicalUnit]) -> list[bool]:
    field = matcher.field
    if field == TOPIC_FIELD or field in ARGUMENT_ROLES:  # "prices and wages rose" has two subjects
        return [
            matcher.matches_any([each.lemma for each in arguments if field in (TOPIC_FIELD, each.role)])
            if (arguments := unit.arguments)
            else matcher.matches_scalar(None)
            for unit in units
        ]
    values = get_unit_column(units, field)
    return list(map(matcher.matches_scalar, map(bool, values) if field in _BOOLEAN_FIELDS else values))


def _get_item_parser(field: str) -> Callable[[str], str] | None:
    if field == "basic_sense" or field not in FILTER_FIELDS:  # a gloss or an annotation may have commas
        return None
    return partial(_parse_boolean, field) if field in _BOOLEAN_FIELDS else _parse_tag if field == "pos" else str


def _parse_boolean(field: str, item: str) -> str:
    if item not in _BOOLEANS:
        raise OptionError(f"--where: {field} is true or false, not {item!r}.")
    return _BOOLEANS[item]


def _parse_tag(item: str) -> str:
    try:
        (tag,) = parse_pos(item)
    except MetaverbError, ValueError:  # a wildcard, or a value that is reported as never seen
        return item
    return tag.lower()
