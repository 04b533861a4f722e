"""The concordance, with a row per unit. It is also the review sheet."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from metaverb.document import DocumentChunk, Sentence
from metaverb.io.metadata import META_PREFIX, UNIT_PREFIX, format_value
from metaverb.io.overwrite import ANNOTATOR_COLUMNS
from metaverb.io.spool import open_spool
from metaverb.io.unit_fields import UNIT_FIELDS, get_label, get_unit_field
from metaverb.io.writers.controls import sanitize_cell
from metaverb.io.writers.csv import write_csv
from metaverb.parts_of_speech import VERB_POS
from metaverb.review.context import NEIGHBOURS_KEY
from metaverb.review.layout import (
    ANNOTATION_PREFIX,
    CONTEXT_COLUMNS,
    MODEL_COLUMNS,
    NEIGHBOUR_COLUMNS,
    SHEET_COLUMNS,
    Cells,
    SheetData,
    arrange_rows,
)
from metaverb.review.sampling import Sample, SampleInfo, hash_units
from metaverb.review.unit_ids import UnitLocation, identify_units
from metaverb.units import LexicalUnit

_FIELDS_BY_COLUMN = {
    column: field for column in SHEET_COLUMNS if (field := column.removeprefix(UNIT_PREFIX)) in UNIT_FIELDS
}
_BLIND_FIELDS_BY_COLUMN = {
    column: field for column, field in _FIELDS_BY_COLUMN.items() if column not in (*MODEL_COLUMNS, "decision")
}


def write_concordance_csv(chunks: Iterable[DocumentChunk], stream: TextIO, **options: Any) -> None:
    """Write the concordance of `chunks` to `stream` as CSV. `options` are those of `open_concordance`."""
    with open_concordance(chunks, **options) as sheet:
        write_csv(sheet.columns, sheet.rows, stream)


def write_concordance_xlsx(chunks: Iterable[DocumentChunk], path: Path, **options: Any) -> None:
    """Write the concordance of `chunks` to the workbook `path`. `options` are those of `open_concordance`."""
    from metaverb.review.workbook import write_workbook

    with open_concordance(chunks, **options) as sheet:
        write_workbook(sheet, path)


@contextmanager
def open_concordance(
    chunks: Iterable[DocumentChunk], sample: Sample | None = None, blind: bool = False
) -> Iterator[SheetData]:
    """Yield the concordance as a sheet. Its columns are known only after the last row, so rows are spooled to disk.

    Args:
        chunks: Results, all with the same selection of parts of speech.
        sample: The units to include. None takes all.
        blind: Whether to omit the model's judgement, and that of earlier annotators.
    """
    names: dict[str, None] = {}
    pos = sample.info.pos if sample else VERB_POS
    with open_spool() as spool:

        def spool_rows() -> Iterator[UnitLocation]:
            nonlocal pos
            for chunk in chunks:
                pos = chunk.pos
                for location, row in _create_rows(chunk, sample, blind):
                    spool.append(row)
                    names.update(dict.fromkeys(row))
                    yield location

        row_hash = hash_units((location, None) for location in spool_rows())
        record = str(sample.info if sample else SampleInfo(len(spool), len(spool), pos, 0, row_hash, row_hash))
        yield arrange_rows((row | {"sheet": record + row["sheet"]} for row in spool), len(spool), names, pos)


def create_sentence_cells(chunk: DocumentChunk, sentence: Sentence) -> Cells:
    """Return the cells that all units of `sentence`, in `chunk`, share: document, metadata and any neighbours."""
    cells = {"doc": chunk.name}
    for name, value in {**chunk.meta, **sentence.meta}.items():
        if name == NEIGHBOURS_KEY:
            cells |= zip(NEIGHBOUR_COLUMNS, value, strict=True)
        else:
            is_reserved = name == "doc" or name in SHEET_COLUMNS or name.startswith(ANNOTATION_PREFIX)
            cells[META_PREFIX + name if is_reserved else name] = format_value(value)
    return {sanitize_cell(name): sanitize_cell(value) for name, value in cells.items()}


def get_model_label(chunk: DocumentChunk, unit: LexicalUnit) -> str:
    """Return the model's label of `unit`, in `chunk`, whatever an annotator has decided."""
    if not unit.decision or not chunk.model_info:
        return get_label(unit)
    return "metaphor" if (unit.score or 0) >= chunk.model_info.threshold else "literal"


def _create_rows(chunk: DocumentChunk, sample: Sample | None, blind: bool) -> Iterator[tuple[UnitLocation, Cells]]:
    fields = _BLIND_FIELDS_BY_COLUMN if blind else _FIELDS_BY_COLUMN
    for sentence in chunk.sentences:
        sentence_cells = create_sentence_cells(chunk, sentence)
        for unit_id, unit, context in identify_units(chunk.name, sentence, chunk.pos):
            location = unit_id.location
            if sample and location not in sample.strata:
                continue
            row = {
                **sentence_cells,
                **dict(zip(CONTEXT_COLUMNS, context, strict=True)),
                **{column: _format_cell(get_unit_field(unit, field)) for column, field in fields.items()},
                "key": str(unit_id),
                "sheet": str((sample and sample.strata[location]) or ""),
            }
            yield location, row if blind else row | {"label": get_model_label(chunk, unit)} | _format_annotations(unit)


def _format_annotations(unit: LexicalUnit) -> Cells:
    cells = {}
    for annotation in unit.annotations:
        prefix = "" if annotation.name in ANNOTATOR_COLUMNS else ANNOTATION_PREFIX
        cells[sanitize_cell(prefix + annotation.name)] = sanitize_cell(annotation.value)
    return cells


def _format_cell(value: str | float | bool | None) -> str | float:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else sanitize_cell(value) if isinstance(value, str) else float(value)
