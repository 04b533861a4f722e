"""The units of saved results other than verbs. They are most of the data, so a query decodes only the fields it reads.

A view is a struct with some of a unit's fields, and with the properties and methods that derive from them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress
from operator import attrgetter
from typing import Any

import msgspec

from metaverb.document import DocumentChunk, Sentence
from metaverb.errors import MetaverbError
from metaverb.fields import EncodedValue, get_encoded_value
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.schema import create_decoder, create_instances, create_struct_field, get_state_type, get_stored_fields
from metaverb.units import LexicalUnit

# Names of a unit's stored fields.
type FieldSet = frozenset[str]
# Returns a JSON array of units with at least these fields. None is all of them.
type UnitEncoder = Callable[[FieldSet | None], bytes]

RECORD_ERRORS = (KeyError, TypeError, ValueError, RecursionError)

_decode_states = create_decoder(list[get_state_type(LexicalUnit)])  # type: ignore[misc]
_get_head, _get_spans, _get_judgement = attrgetter("head"), attrgetter("spans"), attrgetter("score", "metaphor")


def create_corruption_error(location: str, error: Exception) -> MetaverbError:
    """Return the error for the saved result at `location`, whose decoding raised `error`."""
    return MetaverbError(f"{location}: the saved result is corrupt ({error}). Run detect again.")


def validate_units[U: LexicalUnit](units: tuple[U, ...], sentence: Sentence) -> tuple[U, ...]:
    """Return `units`, or raise ValueError if one has no judgement or lies outside the words of `sentence`."""
    if not units:
        return units
    if None in chain.from_iterable(map(_get_judgement, units)):
        raise ValueError("score or metaphor is null")
    if not set(sentence.spans).issuperset(chain(map(_get_head, units), *map(_get_spans, units))):
        raise ValueError("a unit's span is not in word_spans")
    return units


@dataclass(slots=True)
class EncodedUnits(EncodedValue):
    """The lazy value of `Sentence.other_units` in saved results."""

    content: bytes | msgspec.Raw | UnitEncoder
    # The file and the line or row, for error messages.
    location: str
    # The units that have passed every filter. None is all.
    indices: Sequence[int] | None = None

    def __call__(self, sentence: Sentence) -> tuple[LexicalUnit, ...]:
        """Return the whole units of `sentence`."""
        states = self.decode(None)
        try:
            return validate_units(create_instances(LexicalUnit, states), sentence)
        except ValueError as error:
            raise create_corruption_error(self.location, error) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return EncodedUnits, (bytes(self._encode(None)), self.location, self.indices)

    def decode(self, fields: FieldSet | None) -> list[Any]:
        """Return views with `fields`, or with None the states of the whole units."""
        try:
            units: list[Any] = (_decode_states if fields is None else _get_view_decoder(fields))(self._encode(fields))
        except RECORD_ERRORS as error:
            raise create_corruption_error(self.location, error) from error
        return units if self.indices is None else [units[index] for index in self.indices]

    def _encode(self, fields: FieldSet | None) -> bytes | msgspec.Raw:
        return self.content(fields) if callable(self.content) else self.content


@cache
def _get_view_decoder(fields: FieldSet) -> Callable[[bytes | msgspec.Raw], Any]:
    definitions = [
        create_struct_field(
            LexicalUnit, each._replace(is_nullable=False) if each.key in ("score", "metaphor") else each
        )
        for each in get_stored_fields(LexicalUnit)
        if each.attribute in fields
    ]
    namespace = {name: getattr(LexicalUnit, name) for name in ("is_rejected", "kind", "get_argument", "get_annotation")}
    view_type = msgspec.defstruct("UnitView", definitions, namespace=namespace, kw_only=True, gc=False)
    return create_decoder(list[view_type])  # type: ignore[valid-type]


def view_units(sentence: Sentence, pos: PosSet, fields: FieldSet) -> Sequence[LexicalUnit]:
    """Return the units of `sentence` whose tag is in `pos`, verbs first. Only their `fields` may be read.

    `fields` includes "pos", as those of `find_stored_fields` do.
    """
    if pos == VERB_POS:
        return sentence.verbs
    encoded = get_encoded_value(sentence, "other_units")
    other_units = encoded.decode(fields) if encoded else sentence.other_units
    return [unit for unit in (*sentence.verbs, *other_units) if unit.pos in pos]


def select_pos(chunk: DocumentChunk, pos: PosSet) -> DocumentChunk:
    """Return what `chunk.select_pos(pos)` does, with encoded units still encoded."""
    if pos == VERB_POS:
        return chunk.select_pos(pos)

    def select_units(sentence: Sentence) -> Sentence:
        units = filter_other_units(sentence, frozenset(["pos"]), lambda units: [unit.pos in pos for unit in units])
        return sentence.copy_with(other_units=units)

    return replace(replace(chunk, sentences=()).select_pos(pos), sentences=tuple(map(select_units, chunk.sentences)))


def filter_other_units(
    sentence: Sentence, fields: FieldSet, create_mask: Callable[[Sequence[LexicalUnit]], Iterable[bool]]
) -> tuple[LexicalUnit, ...] | EncodedUnits:
    """Return the value of `other_units` for `sentence` with only those that `create_mask` selects by their `fields`."""
    if not (encoded := get_encoded_value(sentence, "other_units")):
        units = sentence.other_units
        return units and tuple(compress(units, create_mask(units)))
    views = encoded.decode(fields)
    indices = list(compress(encoded.indices or range(len(views)), create_mask(views)))
    return EncodedUnits(encoded.content, encoded.location, indices) if indices else ()
