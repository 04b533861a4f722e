"""Make a document of each row of a table."""

import logging
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from metaverb.document import Document
from metaverb.errors import MetaverbError, format_names
from metaverb.io.cleaning import split_clean_sentences
from metaverb.io.readers.tables import MergedValue, Table, normalize_column_name, to_json_value
from metaverb.io.readers.text_column import get_cell_text, get_text_column_names, select_text_column
from metaverb.io.source import Source

logger = logging.getLogger(__name__)

# Every output repeats `meta` for each sentence. A long value is stored once if its copies would be more than
# `_MAX_META_RATIO` times as long as itself and the row's text, and only its beginning is repeated.
_MAX_REPEATED_LENGTH = 4000
_MAX_META_RATIO = 20
_PREFIX_LENGTH = 200
_DOCUMENTATION_SHEET = re.compile(
    r"code ?book|read ?me|legend|dictionary|instructions|variables|^(notes|about|info)$", re.IGNORECASE
)


def read_row_documents(
    source: Source, tables: Sequence[Table], errors: Sequence[MetaverbError] = ()
) -> Iterator[Document]:
    """Yield a document per row, named "posts.csv#1" from the first row of data on.

    Args:
        source: The file.
        tables: Its tables. One that does not hold corpus text is logged and skipped.
        errors: Those of its other worksheets. They are logged, or the first is raised if no table holds corpus text.
    """
    selected = _select_tables(source, [table for table in tables if table.columns], list(errors))
    for table, column in selected:
        if len(selected) > 1 or (column != "text" and not source.options.text_column):
            logger.info("%s: the text is read from the column %r.", _format_location(source, table), column)
        prefix = f"{source.name}#{table.sheet}:" if len(selected) > 1 else f"{source.name}#"
        yield from _read_rows(source, table, column, prefix)


def _format_location(source: Source, table: Table) -> str:
    return f"{source.location}, sheet {table.sheet}" if table.sheet else source.location


def _select_tables(source: Source, tables: Sequence[Table], errors: list[MetaverbError]) -> list[tuple[Table, str]]:
    """Return the tables that hold corpus text, each with its text column, and log the others."""
    candidates, is_only_sheet = [], len(tables) + len(errors) == 1
    for table in tables:
        try:
            column = select_text_column(source, table)
        except MetaverbError as error:
            errors.append(error)
            continue
        is_data = is_only_sheet or bool(source.options.text_column) or not _is_codebook(table, tables)
        candidates.append((table, column, is_data))
    if errors and not any(is_data for _, _, is_data in candidates):
        raise errors[0]
    for skipped in errors:
        logger.warning("Skipped %s", skipped)
    # A column with a conventional name outranks one that merely holds sentences.
    ranks = [(is_data, column in get_text_column_names(source.options)) for _, column, is_data in candidates]
    selected = []
    for (table, column, _), rank in zip(candidates, ranks, strict=True):
        if rank == max(ranks):
            selected.append((table, column))
        else:
            message = "Skipped %s: it does not seem to hold the corpus. To read it, give --text-column %r."
            logger.warning(message, _format_location(source, table), column)
    return selected


def _is_codebook(table: Table, tables: Sequence[Table]) -> bool:
    """Return whether `table` documents another of `tables`, by its name or by listing that table's columns."""
    values = {normalize_column_name(value) for row in islice(table.rows(), 100) for value in row.cells.values()}
    return bool(_DOCUMENTATION_SHEET.search(table.sheet)) or any(
        len(values.intersection(other.columns)) > 1 for other in tables if other.columns != table.columns
    )


def _read_rows(source: Source, table: Table, column: str, prefix: str) -> Iterator[Document]:
    long_columns: dict[str, None] = {}
    for row_number, (location, cells) in enumerate(table.rows(), 1):
        value = cells.get(column)
        if isinstance(value, MergedValue):  # its text was read in its first row
            continue
        if (text := get_cell_text(value)) is None:
            cause = f"the column {column!r} holds {'undecodable bytes' if isinstance(value, bytes) else 'nested data'}"
            remedy = "Name a column of text with --text-column, or the encoding of bytes with --encoding"
            raise source.create_error(cause, remedy, location)
        sentences = tuple(split_clean_sentences(text, source.options))
        meta = {name: to_json_value(cell) for name, cell in cells.items() if name != column}
        if len(sentences) > _MAX_META_RATIO and (names := _find_long_values(meta, len(sentences), len(text))):
            whole_values = {f"{name} (whole)": meta[name] for name in names}
            sentences = (sentences[0].copy_with(meta=whole_values), *sentences[1:])
            meta |= {name: _abbreviate_value(str(meta[name])) for name in names}
            long_columns |= dict.fromkeys(names)
        yield Document(sentences, f"{prefix}{row_number}", meta, text=text)
    if long_columns:
        logger.warning(
            "%s: values in %s are too long to repeat for each sentence, so filters see only their first %d characters. "
            "A row's first sentence has the whole value, in the field 'COLUMN (whole)'.",
            _format_location(source, table),
            format_names(map(repr, long_columns)),
            _PREFIX_LENGTH,
        )


def _find_long_values(meta: dict[str, Any], sentence_count: int, text_length: int) -> list[str]:
    lengths = {name: len(str(value)) for name, value in meta.items()}
    return [
        name
        for name, length in lengths.items()
        if length > _MAX_REPEATED_LENGTH and length * sentence_count > _MAX_META_RATIO * (length + text_length)
    ]


def _abbreviate_value(value: str) -> str:
    # The checksum keeps values with the same beginning in different groups.
    return f"{value[:_PREFIX_LENGTH]}… {zlib.crc32(value.encode(errors='replace')):08x}"
