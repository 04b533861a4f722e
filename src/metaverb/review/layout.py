"""The columns and decisions of a review sheet."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from metaverb.io.metadata import UNIT_PREFIX
from metaverb.io.overwrite import ANNOTATOR_COLUMNS
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.units import NOT_A_UNIT, NOT_A_VERB

SHEET_FORMAT = 3
# `verb` holds the unit's text, whatever its part of speech.
CONTEXT_COLUMNS = ("left", "verb", "right")
NEIGHBOUR_COLUMNS = ("sentences before", "sentences after")
# Marks an annotator's own column. The header omits it, and `UNIT_PREFIX`, unless another column has the same name.
ANNOTATION_PREFIX = "review."
# The model's judgement, which a blind sheet omits.
MODEL_COLUMNS = ("score", "label", "unit.domain", "unit.basic_sense", "unit.novelty", "unit.idiomatic")
NUMBER_COLUMNS = ("score", "unit.novelty")
# The columns after `doc` and the metadata, in order. Those to fill in are on the same screen as the text.
SHEET_COLUMNS = (
    *(NEIGHBOUR_COLUMNS[0], *CONTEXT_COLUMNS, NEIGHBOUR_COLUMNS[1]),
    *MODEL_COLUMNS[:2],
    *ANNOTATOR_COLUMNS,
    *MODEL_COLUMNS[2:],
    *("lemma", "unit.pos", "kind", "unit.subject", "unit.object"),
    *("key", "sheet"),
)
UNIT_COLUMNS = tuple(name for name in SHEET_COLUMNS if name.startswith(UNIT_PREFIX))
_OPTIONAL_COLUMNS = (*NEIGHBOUR_COLUMNS, *MODEL_COLUMNS, *UNIT_COLUMNS)

type Cells = dict[str, Any]


class SheetData(NamedTuple):
    """A sheet that is ready to write."""

    columns: Sequence[str]
    row_count: int
    rows: Iterable[Sequence[Any]]
    # The parts of speech of its units.
    pos: PosSet
    # Those of `columns` that hold annotators' work.
    annotator_columns: Sequence[str]


def list_decisions(pos: PosSet) -> tuple[str, ...]:
    """Return the decisions that a sheet of the parts of speech `pos` offers."""
    return ("metaphor", "literal", "unsure", NOT_A_VERB if pos == VERB_POS else NOT_A_UNIT)


def arrange_rows(
    rows: Iterable[Cells],
    row_count: int,
    names: Collection[str],
    pos: PosSet,
    annotator_columns: Sequence[str] = ANNOTATOR_COLUMNS,
) -> SheetData:
    """Put the cells of `rows` in column order.

    Args:
        rows: Each row's cells by column name.
        row_count: The number of rows.
        names: The column names in `rows`. Those that are neither the sheet's nor annotators' are metadata.
        pos: The parts of speech of the units.
        annotator_columns: `ANNOTATOR_COLUMNS` and any others that go with them, in order.
    """
    annotation_columns = [name for name in names if name.startswith(ANNOTATION_PREFIX)]
    editable_columns = dict.fromkeys([*annotator_columns, *annotation_columns])
    metadata_columns = [name for name in names if name not in ("doc", *SHEET_COLUMNS, *editable_columns)]
    sheet_columns = [name for name in SHEET_COLUMNS if name in names or name not in _OPTIONAL_COLUMNS]
    index = sheet_columns.index("decision")
    before, after = (
        [name for name in part if name not in editable_columns]
        for part in (sheet_columns[:index], sheet_columns[index:])
    )
    columns = ["doc", *metadata_columns, *before, *editable_columns, *after]
    reserved_names = {"doc", *SHEET_COLUMNS, *(name.removeprefix(UNIT_PREFIX) for name in UNIT_COLUMNS), *columns}
    short_names = {
        **{name: short for name in UNIT_COLUMNS if (short := name.removeprefix(UNIT_PREFIX)) not in names},
        **{n: short for n in annotation_columns if (short := n.removeprefix(ANNOTATION_PREFIX)) not in reserved_names},
    }
    header = [short_names.get(name, name) for name in columns]
    cells = ([row.get(name, "") for name in columns] for row in rows)
    return SheetData(header, row_count, cells, pos, [short_names.get(name, name) for name in editable_columns])
