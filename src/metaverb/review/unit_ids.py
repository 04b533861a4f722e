"""Identifiers by which a row of a review sheet finds its unit in the results. They are stored, so they never change."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from metaverb.document import DocumentChunk, Sentence
from metaverb.io.writers.controls import sanitize_cell
from metaverb.parts_of_speech import PosSet
from metaverb.text.words import compute_deduplication_key
from metaverb.units import LexicalUnit

# On each side. It covers nearly every sentence, and keeps rows short where there is no punctuation.
_CONTEXT_CHARACTERS = 400

# The first four fields of a `UnitId`. They suffice to tell units apart, and take far less time to compute.
type UnitLocation = tuple[str, str, int, int]
# Returns the location of each of some units, given their document's name and their sentence.
type UnitLocator = Callable[[str, Sentence, Sequence[LexicalUnit]], list[UnitLocation]]


class UnitId(NamedTuple):
    """Identifies one unit. A sheet holds it in the column `key`."""

    document_hash: str
    sentence_hash: str
    head_index: int
    # Distinguishes the copies of a sentence within a document.
    sentence_start: int
    # Of the row's context, so that an identifier that was moved to another row is detected.
    checksum: str

    @property
    def location(self) -> UnitLocation:
        """All but the checksum."""
        return self.document_hash, self.sentence_hash, self.head_index, self.sentence_start

    def __str__(self) -> str:
        # The letter stops a spreadsheet from parsing it as a number or a date.
        return "k" + "-".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Return the identifier whose string form is `text`, or None if it is invalid."""
        match = re.fullmatch(r"k([0-9a-f]+)-([0-9a-f]+)-([0-9]+)-([0-9]+)-([0-9a-f]+)", text.lower())
        return cls(match[1], match[2], int(match[3]), int(match[4]), match[5]) if match else None


class IdentifiedUnit(NamedTuple):
    """A unit with its identifier, and its left context, own text and right context."""

    unit_id: UnitId
    unit: LexicalUnit
    context: tuple[str, str, str]


def locate_units(document_name: str, sentence: Sentence, units: Sequence[LexicalUnit]) -> list[UnitLocation]:
    """Return the location of each of `units`, which are of `sentence` in the document `document_name`."""
    if not units:
        return []
    document_hash, sentence_hash = hash_document_name(document_name), _hash_text(" ".join(sentence.words), 10)
    word_indices, start = sentence.word_indices, sentence.start
    return [(document_hash, sentence_hash, word_indices[unit.head], start) for unit in units]


def identify_units(document_name: str, sentence: Sentence, pos: PosSet) -> Iterator[IdentifiedUnit]:
    """Yield the units of `sentence` whose tag is in `pos`. An identifier does not depend on `pos`."""
    units, word_indices = sentence.select_units(pos), sentence.word_indices
    for unit, location in zip(units, locate_units(document_name, sentence, units), strict=True):
        first = last = word_indices[unit.spans[0]]
        # The right context begins at the first gap, so that the row holds every word of the sentence.
        while last + 1 < len(word_indices) and sentence.spans[last + 1] in unit.spans:
            last += 1
        start, end = sentence.spans[first][0] - sentence.start, sentence.spans[last][1] - sentence.start
        left = sentence.text[max(start - _CONTEXT_CHARACTERS, 0) : start].split()[start > _CONTEXT_CHARACTERS :]
        is_truncated = end + _CONTEXT_CHARACTERS < len(sentence.text)
        right = sentence.text[end : end + _CONTEXT_CHARACTERS].split()[: -1 if is_truncated else None]
        context = (sanitize_cell(" ".join(left)), sanitize_cell(unit.text), sanitize_cell(" ".join(right)))
        yield IdentifiedUnit(UnitId(*location, compute_checksum(context)), unit, context)


def identify_chunk_units(chunk: DocumentChunk, pos: PosSet) -> Iterator[IdentifiedUnit]:
    """Yield the units of every sentence of `chunk` whose tag is in `pos`."""
    for sentence in chunk.sentences:
        yield from identify_units(chunk.name, sentence, pos)


def compute_checksum(context: Sequence[str], digit_count: int = 4) -> str:
    """Return `digit_count` hexadecimal digits of a hash of `context` that ignores a spreadsheet's reformatting."""
    return _hash_text("|".join(map(compute_deduplication_key, context)), digit_count)


def hash_unit_ids(unit_ids: Iterable[str]) -> str:
    """Return the hash that sheets before format 3 hold for `unit_ids`. It does not depend on their order."""
    return f"{sum(int(_hash_text(unit_id, 8), 16) for unit_id in unit_ids) % 16**8:08x}"


@lru_cache
def hash_document_name(name: str) -> str:
    """Return the `document_hash` of the units of the document `name`."""
    return _hash_text(name, 8)


def _hash_text(text: str, digit_count: int) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:digit_count]
