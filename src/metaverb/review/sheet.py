"""Read an annotator's decisions from a review sheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from metaverb.errors import MetaverbError, check_format_version
from metaverb.io.inputs import read_tables
from metaverb.io.metadata import UNIT_PREFIX, format_value
from metaverb.io.readers.tables import normalize_column_name
from metaverb.io.writers.csv import unescape_formula
from metaverb.parts_of_speech import VERB_POS, PosSet, parse_pos
from metaverb.review.layout import (
    CONTEXT_COLUMNS,
    MODEL_COLUMNS,
    SHEET_FORMAT,
    UNIT_COLUMNS,
    list_decisions,
)
from metaverb.review.sampling import SampleInfo, Stratum
from metaverb.review.unit_ids import UnitId, compute_checksum
from metaverb.units import NOT_A_UNIT, NOT_A_VERB

_REQUIRED_COLUMNS = ("decision", "doc", *CONTEXT_COLUMNS, "key", "sheet")


@dataclass(frozen=True)
class ReviewRow:
    """One row of a sheet."""

    location: str
    # By the names in `SHEET_COLUMNS`, and by their headers for all other columns.
    cells: Mapping[str, str]
    # None in a row that the annotator added.
    key: UnitId | None
    # None if the cell is empty.
    decision: str | None
    # The unit's UPOS tag.
    pos: str

    @property
    def metaphor(self) -> bool | None:
        """Whether the unit is metaphorical, or None if the decision does not say."""
        return {"metaphor": True, "literal": False}.get(self.decision or "")

    @property
    def stratum(self) -> Stratum | None:
        """The group that the unit was drawn from, or None if the sample has no groups."""
        return Stratum.parse(self.cells["sheet"])

    @property
    def identity(self) -> UnitId | tuple[str, str]:
        """A value that is equal in every annotator's sheet, also for an added unit."""
        return self.key or (self.cells["doc"], compute_checksum([self.cells[name] for name in CONTEXT_COLUMNS], 16))


@dataclass(frozen=True)
class Sheet:
    """A review sheet with one row per unit."""

    path: Path
    rows: list[ReviewRow]
    # None unless all the rows are from one draw.
    sample_info: SampleInfo | None
    # The parts of speech that it was drawn with.
    pos: PosSet
    format_version: int


def read_sheet(path: Path) -> Sheet:
    """Read the review sheet at `path`, in any format version up to the present one.

    Raises:
        MetaverbError: A column is missing, a cell is invalid, or one unit has two different decisions.
    """
    table = next((table for table in read_tables(path, ["decision"]) if "decision" in table.columns), None)
    missing_columns = [name for name in _REQUIRED_COLUMNS if table is None or name not in table.columns]
    if table is None or missing_columns:
        raise MetaverbError(
            f"{path}: no column {missing_columns[0]!r}. Use a sheet from 'metaverb detect -o NAME.xlsx'."
        )
    cells_by_location = [
        (f"{path}, {location}", {name: unescape_formula(format_value(cell)).strip() for name, cell in cells.items()})
        for location, cells in table.rows()
    ]
    locations_by_record = {cells["sheet"]: location for location, cells in reversed(cells_by_location)}
    versions = {_parse_version(location, record) for record, location in locations_by_record.items()}
    samples = {record: SampleInfo.parse(record) for record in locations_by_record}
    pos = frozenset().union(*(sample.pos for sample in samples.values() if sample)) or VERB_POS
    # Format 1 has no unit columns and a blind sheet none of the model's, so there such a name is the user's own.
    is_blind = not {"score", "label"} <= set(table.columns)
    full_names = {
        name.removeprefix(UNIT_PREFIX): name
        for name in UNIT_COLUMNS
        if name not in table.columns and versions - {None} != {1} and not (is_blind and name in MODEL_COLUMNS)
    }
    rows: dict[object, ReviewRow] = {}
    for location, cells in cells_by_location:
        row = _parse_row(location, {full_names.get(name, name): cell for name, cell in cells.items()}, pos)
        earlier_row = rows.setdefault(row.identity, row)
        if row.decision and earlier_row.decision not in (None, row.decision):
            raise MetaverbError(f"{location}: the same unit has another decision in {earlier_row.location}. Keep one.")
        if earlier_row.decision is None:
            rows[row.identity] = row
    draws = {samples[row.cells["sheet"]] for row in rows.values() if row.key}
    sample_info = draws.pop() if len(draws) == 1 else None
    return Sheet(path, list(rows.values()), sample_info, pos, max(filter(None, versions), default=SHEET_FORMAT))


def _parse_version(location: str, record: str) -> int | None:
    if not (match := re.match(r"metaverb sheet ([0-9]+)", record, re.IGNORECASE)):
        return None
    check_format_version(location, int(match[1]), SHEET_FORMAT)
    return int(match[1])


def _parse_row(location: str, cells: dict[str, str], sheet_pos: PosSet) -> ReviewRow:
    decisions = list_decisions(sheet_pos)
    decision = normalize_column_name(cells["decision"]) or None
    if decision in (NOT_A_VERB, NOT_A_UNIT):
        decision = decisions[-1]
    if decision not in (None, *decisions):
        raise MetaverbError(f"{location}: {cells['decision']!r} is no decision. Write one of: {', '.join(decisions)}.")
    key = UnitId.parse(cells["key"])
    if cells["key"] and (key is None or key.checksum != compute_checksum([cells[name] for name in CONTEXT_COLUMNS])):
        raise MetaverbError(
            f"{location}: the key does not belong to this row's words. Undo any edit to left, verb, right or key, "
            "and any sort of only some columns. For a row that you add, leave the key empty."
        )
    if not cells["verb"]:
        raise MetaverbError(f"{location}: the cell 'verb' is empty. Fill in left, verb and right, or delete the row.")
    try:
        (tag,) = parse_pos(cells["unit.pos"]) if cells.get("unit.pos") else sheet_pos
    except (MetaverbError, ValueError) as error:
        raise MetaverbError(
            f"{location}: pos {cells.get('unit.pos', '')!r} is not one part of speech. Write one, such as VERB or NOUN."
        ) from error
    return ReviewRow(location, cells, key, decision, tag)
