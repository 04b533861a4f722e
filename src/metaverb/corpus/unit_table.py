"""Results as an Arrow table, with a row per unit."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

import pyarrow

from metaverb.document import DocumentChunk, Sentence
from metaverb.io.encoded_units import view_units
from metaverb.io.metadata import META_PREFIX, UNIT_PREFIX, format_value, get_metadata
from metaverb.io.unit_fields import UNIT_FIELDS, find_stored_fields, get_unit_column
from metaverb.iteration import chunk_by_size
from metaverb.schema import get_fields, replace_surrogates
from metaverb.units import LexicalUnit, Verb

_BATCH_TOKENS = 4096
# On each side. It covers nearly every sentence, and keeps rows short where there is no punctuation.
_CONTEXT_CHARACTERS = 400
# The type that pandas uses, so that a data frame needs no copy.
_STRING = pyarrow.large_string()
_ARROW_TYPES = {str: _STRING, float: pyarrow.float64(), bool: pyarrow.bool_()}
_FIELD_TYPES = {field.attribute: field.value_type for field in get_fields(Verb)}
_SCHEMA = pyarrow.schema(
    {
        **dict.fromkeys(("left", "right"), _STRING),
        **dict.fromkeys(("start", "end", "sentence_start"), pyarrow.int64()),
        **{name: _ARROW_TYPES[_FIELD_TYPES.get(name, str)] for name in UNIT_FIELDS},
    }
)
_FIRST_COLUMNS = ("doc", "left", "text", "right")
_STORED_FIELDS = find_stored_fields(UNIT_FIELDS) | {"head", "spans", "annotations"}
_get_head = attrgetter("head")


def create_unit_table(chunks: Iterable[DocumentChunk]) -> pyarrow.Table:
    """Return the selected units of `chunks`, with their context, their fields and their metadata."""
    metadata_rows: list[dict[str, Any]] = []
    batches, metadata_indices = [], []
    for batch_chunks in chunk_by_size(chunks, lambda chunk: chunk.token_count, _BATCH_TOKENS):
        units: list[LexicalUnit] = []
        contexts: list[tuple[str, str]] = []
        sentence_starts: list[int] = []
        indices: list[int] = []
        for chunk in batch_chunks:
            for sentence in chunk.sentences:
                if not (sentence_units := sorted(view_units(sentence, chunk.pos, _STORED_FIELDS), key=_get_head)):
                    continue
                units += sentence_units
                contexts += [_get_context(sentence, unit) for unit in sentence_units]
                sentence_starts += [sentence.start] * len(sentence_units)
                for annotations, run in groupby(sentence_units, attrgetter("annotations")):
                    metadata = get_metadata(chunk, sentence) | {
                        UNIT_PREFIX + each.name: each.value for each in annotations
                    }
                    if not metadata_rows or metadata_rows[-1] != metadata:
                        metadata_rows.append(metadata)
                    indices += [len(metadata_rows) - 1] * len(list(run))
        heads = list(map(_get_head, units))
        columns = [
            *(list(map(itemgetter(side), pairs)) for pairs in (contexts, heads) for side in (0, 1)),
            sentence_starts,
            *(get_unit_column(units, name) for name in UNIT_FIELDS),
        ]
        metadata_indices.append(pyarrow.array(indices, pyarrow.int64()))
        batch = pyarrow.record_batch(list(map(_create_array, columns, _SCHEMA.types, strict=True)), _SCHEMA)
        batches.append(pyarrow.concat_batches([batch]))  # the copy has no spare capacity
    table = pyarrow.Table.from_batches(batches, _SCHEMA)
    # Only verbs have the field. With nulls, pandas could not use the column as a mask.
    table = table.set_column(_SCHEMA.get_field_index("idiomatic"), "idiomatic", table["idiomatic"].fill_null(False))
    for name, values in _create_metadata_columns(metadata_rows).items():
        column = values.take(pyarrow.chunked_array(metadata_indices, pyarrow.int64()))
        table = table.append_column(META_PREFIX + name if name in _SCHEMA.names else name, column)
    return table.select(list(dict.fromkeys([*_FIRST_COLUMNS, *UNIT_FIELDS, *table.column_names])))


def _get_context(sentence: Sentence, unit: LexicalUnit) -> tuple[str, str]:
    text, start, end = sentence.text, unit.spans[0][0] - sentence.start, unit.spans[0][1] - sentence.start
    # The right context begins at the first gap, so that the row holds every word of the sentence.
    for member_start, member_end in unit.spans[1:]:
        if text[end : member_start - sentence.start].strip():
            break
        end = member_end - sentence.start
    return text[max(start - _CONTEXT_CHARACTERS, 0) : start].strip(), text[end : end + _CONTEXT_CHARACTERS].strip()


def _create_metadata_columns(rows: Sequence[Mapping[str, Any]]) -> dict[str, pyarrow.Array]:
    columns = {}
    for name in dict.fromkeys(["doc", *(name for row in rows for name in row)]):
        values = [row.get(name) for row in rows]
        if all(value is None or isinstance(value, dict) for value in values) and any(values):
            continue  # its fields are columns
        try:
            column = pyarrow.array(values, None if rows else _STRING)
            columns[name] = column.cast(_STRING) if column.type == pyarrow.string() else column
        except pyarrow.ArrowException, OverflowError, UnicodeError:  # the values have no common type
            texts = [None if value is None else format_value(value) for value in values]
            columns[name] = _create_array(texts, _STRING)
    return columns


def _create_array(values: Sequence[Any], data_type: pyarrow.DataType) -> pyarrow.Array:
    try:
        return pyarrow.array(values, data_type)
    except UnicodeError:
        return pyarrow.array([value and replace_surrogates(value) for value in values], data_type)
