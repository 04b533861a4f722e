"""Saved results: a record per sentence, with all that any writer needs. JSON Lines and Parquet both store these."""

import json
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import msgspec

from metaverb.document import EMPTY_SENTENCE, DocumentChunk, ModelInfo, Sentence, chunk_document
from metaverb.errors import check_format_version
from metaverb.io.encoded_units import RECORD_ERRORS, EncodedUnits, UnitEncoder, create_corruption_error, validate_units
from metaverb.io.source import MAX_BYTES, Source
from metaverb.parts_of_speech import VERB_POS, PosSet, format_pos, parse_pos
from metaverb.schema import (
    Record,
    create_decoder,
    create_instances,
    create_struct_field,
    get_state_type,
    get_stored_fields,
    to_json,
    to_record,
)
from metaverb.units import Verb

RESULTS_FORMAT = 2
UNITS_KEY = "units"

_MAX_FIRST_LINE_BYTES = 1 << 24
_SENTENCE_FIELDS = [field for field in get_stored_fields(Sentence) if field.key not in ("verbs", UNITS_KEY)]
_SENTENCE_ATTRIBUTES = [field.attribute for field in _SENTENCE_FIELDS]
# Their values are the same in all records of a run.
_RUN_FIELDS: list[Any] = [
    ("pos", str | None, None),
    ("unit_filter", str | None, None),
    *((field.key, field.value_type) for field in get_stored_fields(ModelInfo)),
]
_SavedRecord = msgspec.defstruct(
    "SavedRecord",
    [
        ("format", int),
        ("doc", str),
        ("meta", dict[str, Any] | str),  # text, in Parquet
        ("conllu", str | None, None),
        ("verbs", list[get_state_type(Verb)]),  # type: ignore[misc]
        (UNITS_KEY, msgspec.Raw, msgspec.Raw(b"[]")),  # not in format 1
        *(create_struct_field(Sentence, field) for field in _SENTENCE_FIELDS),
        *_RUN_FIELDS,
    ],
    kw_only=True,
    gc=False,
)
_decode_keys = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_decode_record: Callable[[str | bytes], Any] = msgspec.json.Decoder(_SavedRecord).decode
_decode_meta = create_decoder(dict[str, Any])
_get_sentence_values, _get_run_values = attrgetter(*_SENTENCE_ATTRIBUTES), attrgetter(*map(itemgetter(0), _RUN_FIELDS))


class EncodedRecord(NamedTuple):
    """A saved result that is still JSON."""

    # In its file, for error messages.
    location: str
    content: str | bytes
    # Gives the value of `UNITS_KEY`, if `content` leaves that key out.
    encode_units: UnitEncoder | None = None


def to_result_records(chunks: Iterable[DocumentChunk]) -> Iterator[Record]:
    """Yield a record per sentence of `chunks`, and one for a document with no sentence."""
    for chunk in chunks:
        run = {"format": RESULTS_FORMAT, "pos": format_pos(chunk.pos), **to_record(chunk.model_info)}
        if chunk.model_info and chunk.model_info.unit_filter:
            run["unit_filter"] = chunk.model_info.unit_filter
        for sentence in chunk.sentences or [EMPTY_SENTENCE]:
            conllu = {"conllu": sentence.conllu} if sentence.conllu else {}
            yield {"doc": chunk.name, "meta": {**chunk.meta, **sentence.meta}, **to_record(sentence), **conllu, **run}


def is_result_record(record: Container[str]) -> bool:
    """Return whether `record` is a saved result, as opposed to a row of a user's table."""
    return "format" in record and "model_hash" in record


def is_unchanged_jsonl(source: Source) -> bool:
    """Return whether `source` is saved results in UTF-8, as they were written, so that its bytes need no decoding."""
    try:
        return is_result_record(_decode_keys(source.open_binary().readline(_MAX_FIRST_LINE_BYTES)))
    except ValueError, RecursionError:
        return False


def iter_json_lines(source: Source) -> Iterator[EncodedRecord]:
    """Yield each line of the saved results `source`."""
    lines: Iterable[str | bytes] = source.iter_lines()
    if is_unchanged_jsonl(source):
        lines = iter(partial(source.open_binary().readline, MAX_BYTES), b"")
    return (EncodedRecord(f"line {number}", line) for number, line in enumerate(lines, 1) if not line.isspace())


def read_result_records(source: Source, records: Iterable[tuple[str, Record]]) -> Iterator[DocumentChunk]:
    """Like `read_results`, for `records` that are already parsed, such as the items of a JSON array."""
    return read_results(source, (EncodedRecord(location, to_json(record)) for location, record in records))


def read_results(source: Source, encoded_records: Iterable[EncodedRecord]) -> Iterator[DocumentChunk]:
    """Yield the saved results in chunks. Units other than verbs are decoded on first access.

    Args:
        source: The file that holds the records, for error messages.
        encoded_records: The records, in order.
    """
    records = (_read_record(source, *record) for record in encoded_records)
    for (name, model_info, pos, is_empty), group in groupby(records, key=itemgetter(0)):
        if is_empty:
            yield from (DocumentChunk((), name, sentence.meta, model_info, pos) for _, sentence in group)
        else:
            chunks = chunk_document(name, map(itemgetter(1), group))
            yield from (DocumentChunk(chunk.sentences, name, {}, model_info, pos) for chunk in chunks)


def _parse_record(content: str | bytes, location: str) -> Any:
    with suppress(msgspec.DecodeError):  # msgspec rejects lone surrogates, and a later format may have other types
        if (record := _decode_record(content)).format <= RESULTS_FORMAT:
            return record
    values = msgspec.convert(json.loads(content), Record)
    check_format_version(location, msgspec.convert(values.get("format"), int), RESULTS_FORMAT)
    return msgspec.convert(values | {UNITS_KEY: msgspec.Raw(to_json(values.get(UNITS_KEY, [])))}, _SavedRecord)


def _read_record(
    source: Source, location: str, content: str | bytes, encode_units: UnitEncoder | None
) -> tuple[tuple[str, ModelInfo, PosSet, bool], Sentence]:
    location = f"{source.location}, {location}"
    try:
        record = _parse_record(content, location)
        model_info, pos = _parse_run(*_get_run_values(record))
        sentence = Sentence(
            **dict(zip(_SENTENCE_ATTRIBUTES, _get_sentence_values(record), strict=True)),
            verbs=create_instances(Verb, record.verbs),
            meta=_decode_meta(record.meta) if isinstance(record.meta, str) else record.meta,
            conllu=record.conllu or "",
            other_units=() if pos == VERB_POS else EncodedUnits(encode_units or record.units, location),
            is_filtered=bool(model_info.unit_filter),
        )
        validate_units(sentence.verbs, sentence)
    except RECORD_ERRORS as error:
        raise create_corruption_error(location, error) from error
    return (record.doc, model_info, pos, not sentence.spans), sentence


@lru_cache
def _parse_run(pos: str | None, unit_filter: str | None, *model_values: Any) -> tuple[ModelInfo, PosSet]:
    return replace(ModelInfo(*model_values), unit_filter=unit_filter or ""), parse_pos(pos or "verb")
