"""JSON: an array of records or strings, an object that wraps one, or a speech recognizer's segments."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from metaverb.document import DocumentChunk
from metaverb.io.readers.jsonl import is_too_deep, read_json_records
from metaverb.io.readers.rows import read_row_documents
from metaverb.io.readers.segments import find_segments
from metaverb.io.readers.tables import create_record_table, normalize_column_name
from metaverb.io.readers.text_column import get_text_column_names
from metaverb.io.readers.turns import read_segments
from metaverb.io.results import is_result_record, read_result_records
from metaverb.io.source import MAX_NESTING, Source, UnsupportedContentError

type _Records = Iterator[tuple[str, dict[str, Any]]]

_WHITESPACE = re.compile(r"[ \t\r\n]*")
_ITEM_END = re.compile(r"[ \t\r\n]*([,\]])")
_JSON_LINES = re.compile(r"\{[^\r\n]*\}\s*[\r\n]\s*\{")


def read_json(source: Source) -> Iterator[DocumentChunk]:
    """Read `source` as a table, or as a transcript if it has segments. A top-level array is streamed."""
    head = next(source.iter_blocks()).lstrip()
    iter_records: Callable[[], _Records]
    if head.startswith("["):
        iter_records = partial(_iter_records, source, partial(_iter_array_items, source))
    elif _JSON_LINES.match(head):
        iter_records = partial(read_json_records, source)
    else:
        value = _parse_whole(source)
        if (segments := find_segments(value)) is not None:
            return read_segments(source, segments)
        iter_records = partial(_iter_records, source, _find_items(source, value).__iter__)
    if is_result_record(next(iter_records(), ("", {}))[1]):
        return read_result_records(source, iter_records())
    return read_row_documents(source, [create_record_table(source, iter_records)])


def _parse_whole(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise source.create_error(f"not valid JSON ({error})", "Correct it, or export it again") from error


def _find_items(source: Source, value: Any) -> list[Any]:
    """Return the object `value` itself if it has text, or else its only array of objects, as in {"data": […]}."""
    if isinstance(value, dict):
        if get_text_column_names(source.options).intersection(map(normalize_column_name, value)):
            return _transpose_columns(value) or [value]
        arrays = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        if len(arrays) == 1:
            return arrays[0]
    raise UnsupportedContentError(
        f'{source.location}: the JSON has no text field and no single array of objects. Write it as [{{"text": "…"}}].'
    )


def _transpose_columns(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of a table that is stored by column, as pandas and R write it, or none if `value` is not one."""
    columns = [dict(enumerate(column)) if isinstance(column, list) else column for column in value.values()]
    if len(columns) < 2 or not all(isinstance(item, dict) and item.keys() == columns[0].keys() for item in columns):
        return []
    return [{name: column[key] for name, column in zip(value, columns, strict=True)} for key in columns[0]]


def _iter_records(source: Source, iter_items: Callable[[], Iterable[Any]]) -> _Records:
    for item_number, item in enumerate(iter_items(), 1):
        record = {"text": item} if isinstance(item, str) else item
        if not isinstance(record, dict) or is_too_deep(record):
            cause = f"neither a string nor an object that nests at most {MAX_NESTING} deep"
            raise source.create_error(cause, 'Write each item as {"text": "…"}', f"item {item_number}")
        yield f"item {item_number}", record


def _iter_array_items(source: Source) -> Iterator[Any]:
    """Yield the items of a top-level array, with little more than one item in memory."""
    decoder, blocks = json.JSONDecoder(), source.iter_blocks()
    buffer, item_number = next(blocks).lstrip()[1:].lstrip(), 1
    separator, index = ("]", 1) if buffer.startswith("]") else (",", 0)
    while separator == ",":
        try:
            item, end = decoder.raw_decode(buffer, _skip_whitespace(buffer, index))
            if not (match := _ITEM_END.match(buffer, end)):
                raise ValueError("expected a comma or a closing bracket")
        except (ValueError, RecursionError) as error:
            # The item may continue in later blocks. Doubling the buffer keeps the time linear.
            if not (continuation := "".join(islice(blocks, 1 + ((len(buffer) - index) >> 16)))):
                cause = f"not valid JSON ({getattr(error, 'msg', error)})"
                raise source.create_error(cause, "Correct it, or export it again", f"item {item_number}") from error
            buffer, index = buffer[index:] + continuation, 0
            source.check_size(len(buffer))
            continue
        yield item
        separator, index, item_number = match[1], match.end(), item_number + 1
    if buffer[index:].strip() or any(map(str.strip, blocks)):
        raise source.create_error("text follows the end of the array", "Write one array in each file")


def _skip_whitespace(text: str, index: int) -> int:
    match = _WHITESPACE.match(text, index)
    return match.end() if match else index
