"""Check that a reviewed sheet is a random sample of the results."""

from collections.abc import Iterable, Iterator, Sequence, Set

from metaverb.document import DocumentChunk, Sentence
from metaverb.io.encoded_units import view_units
from metaverb.io.unit_fields import find_stored_fields, get_unit_noun
from metaverb.review.sampling import Stratum, hash_units
from metaverb.review.sheet import Sheet
from metaverb.review.unit_ids import UnitLocation, hash_unit_ids, identify_units, locate_units
from metaverb.units import LexicalUnit

# "unsure" is treated as missing at random, which biases the rate if it is frequent.
_MAX_UNSURE_SHARE = 0.1
_LOCATION_FIELDS = find_stored_fields([]) | {"head"}


class Population:
    """The units of results that `sheet` may have been drawn from."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        # Of saved results before any filter, since the sample may be drawn from those.
        self.unfiltered_locations: set[UnitLocation] = set()
        # The hashes of a sheet before format 3 are of whole identifiers.
        self._hashes_unit_ids = sheet.format_version < 3
        self._unit_ids = {row.key.location: row.key for row in sheet.rows if row.key}

    def locate_units(self, document_name: str, sentence: Sentence, units: Sequence[LexicalUnit]) -> list[UnitLocation]:
        """A `UnitLocator` for the results that are counted."""
        if self._hashes_unit_ids:
            identified_units = identify_units(document_name, sentence, self.sheet.pos)
            self._unit_ids |= {unit_id.location: unit_id for unit_id, _, _ in identified_units}
        return locate_units(document_name, sentence, units)

    def record_unfiltered(self, chunks: Iterable[DocumentChunk]) -> Iterator[DocumentChunk]:
        """Yield `chunks`, and add the units of any saved results among them to `unfiltered_locations`."""
        for chunk in chunks:
            for sentence in chunk.sentences if chunk.model_info else ():
                units = view_units(sentence, self.sheet.pos, _LOCATION_FIELDS)
                self.unfiltered_locations.update(self.locate_units(chunk.name, sentence, units))
            yield chunk

    def validate_sample(self, locations: Set[UnitLocation]) -> str | None:
        """Return why the sheet is no fully reviewed random sample of the units at `locations`, or None if it is."""
        rows, sample_info = [row for row in self.sheet.rows if row.key], self.sheet.sample_info
        if sample_info is None:
            return "its rows are not from one recorded draw"
        if sample_info.population_hash != self._hash_units((location, None) for location in locations):
            sizes = f"{sample_info.population_size:,} {get_unit_noun(self.sheet.pos)}s; these have {len(locations):,}"
            return f"it was drawn from other results ({sizes})"
        if sample_info.sample_hash != self._hash_units((row.key.location, row.stratum) for row in rows if row.key):
            return f"rows were picked or removed after the draw ({len(rows):,} of {sample_info.sample_size:,} remain)"
        if empty_count := sum(row.decision is None for row in rows):
            return f"{empty_count:,} of its {len(rows):,} rows have no decision, so the others may have been picked"
        if sum(row.decision == "unsure" for row in rows) > _MAX_UNSURE_SHARE * len(rows):
            return f"more than {_MAX_UNSURE_SHARE:.0%} of its decisions are 'unsure'"
        return None

    def _hash_units(self, units: Iterable[tuple[UnitLocation, Stratum | None]]) -> str:
        if not self._hashes_unit_ids:
            return hash_units(units)
        return hash_unit_ids(f"{self._unit_ids[location]}{stratum or ''}" for location, stratum in units)
