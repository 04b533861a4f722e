"""Parquet, for tables and saved results."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import chain
from typing import Any
from uuid import UUID

import arro3.io
from arro3.core import Array, RecordBatch, list_array, list_flatten, list_offsets, struct_array, struct_field

from metaverb.io.encoded_units import FieldSet, UnitEncoder
from metaverb.io.results import UNITS_KEY, EncodedRecord
from metaverb.io.source import Source

# A row of a table may hold a whole document, and one of saved results holds a sentence.
_TABLE_BATCH_SIZE, _RESULT_BATCH_SIZE = 256, 1024
_STANDARD_ERROR = 2


def read_parquet_records(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the location and the cells of each row of `source`. Binary cells are decoded if they are text."""

    def convert_batch(batch: RecordBatch) -> list[dict[str, Any]]:
        columns = []
        for name, column in zip(batch.column_names, batch.columns, strict=True):
            values: Any = column.to_pylist()
            if batch.field(name).metadata_str.get("ARROW:extension:name") == "arrow.uuid":
                values = [value and UUID(bytes=value) for value in values]
            elif bytes in map(type, values):
                values = [_decode_cell(value, source.options.encoding or "utf-8") for value in values]
            columns.append(values)
        return [dict(zip(batch.column_names, row, strict=True)) for row in zip(*columns, strict=True)]

    return _iter_rows(source, convert_batch, _TABLE_BATCH_SIZE)


def iter_encoded_records(source: Source) -> Iterator[EncodedRecord]:
    """Yield each row of the saved results `source` as JSON, which is faster to decode than Arrow's values."""

    def convert_batch(batch: RecordBatch) -> list[tuple[bytes, UnitEncoder | None]]:
        if UNITS_KEY not in batch.column_names:
            return [(line, None) for line in _encode_rows(batch)]
        # Most of the data is in this column, and a query reads few of its fields, or none.
        encode_column = cache(partial(_encode_units, batch.column(UNITS_KEY)))
        lines = _encode_rows(batch.remove_column(batch.column_names.index(UNITS_KEY)))
        return [(line, partial(lambda i, fields: encode_column(fields)[i], i)) for i, line in enumerate(lines)]

    return (EncodedRecord(location, *row) for location, row in _iter_rows(source, convert_batch, _RESULT_BATCH_SIZE))


def _encode_units(column: Array, fields: FieldSet | None) -> list[bytes]:
    """Return a JSON array for each row of `column`, a list of structs, with only `fields` or with all."""
    if fields is not None:
        structs = list_flatten(column)
        kept = {index: field for index, field in enumerate(structs.type.fields) if field.name in fields}
        structs = struct_array([struct_field(structs, index) for index in kept], fields=list(kept.values()))
        column = list_array(list_offsets(column), structs)
    lines = _encode_rows(RecordBatch.from_pydict({UNITS_KEY: column}))
    return [line.partition(b":")[2].removesuffix(b"}") for line in lines]


def _encode_rows(batch: RecordBatch) -> list[bytes]:
    arro3.io.write_ndjson(batch, buffer := io.BytesIO())
    return buffer.getvalue().splitlines()


def read_column_names(source: Source) -> list[str]:
    """Return the names of the columns of `source`."""
    with _wrap_errors(source):
        return arro3.io.read_parquet(source.open_binary()).schema.names


def _iter_rows[T](
    source: Source, convert_batch: Callable[[RecordBatch], list[T]], batch_size: int
) -> Iterator[tuple[str, T]]:
    def iter_batches() -> Iterator[list[T]]:
        with _wrap_errors(source):
            batches = arro3.io.read_parquet(source.open_binary(), batch_size=batch_size)
        while True:
            with _wrap_errors(source):
                if (batch := next(batches, None)) is None:
                    return
                source.check_size(batch.nbytes)
                rows = convert_batch(batch)
            yield rows

    return ((f"row {number}", row) for number, row in enumerate(chain.from_iterable(iter_batches()), 1))


@contextmanager
def _wrap_errors(source: Source) -> Iterator[None]:
    """On a corrupt file arro3 panics: Rust prints to standard error, and raises a class that is no `Exception`."""
    with source.wrap_parser_errors("Parquet file"), open(os.devnull, "wb") as null_stream:  # noqa: PTH123
        saved_descriptor = os.dup(_STANDARD_ERROR)
        try:
            os.dup2(null_stream.fileno(), _STANDARD_ERROR)
            yield
        except BaseException as error:
            if type(error).__name__ != "PanicException":
                raise
            raise ValueError(str(error).rpartition("value: ")[2]) from error
        finally:
            os.dup2(saved_descriptor, _STANDARD_ERROR)
            os.close(saved_descriptor)


def _decode_cell(value: object, encoding: str) -> object:
    with suppress(UnicodeError):  # such as an image, in a column that is not the text
        return value.decode(encoding) if isinstance(value, bytes) else value
    return value
