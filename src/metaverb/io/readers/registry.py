"""The reader of each input format."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from metaverb.document import DocumentChunk
from metaverb.errors import MetaverbError
from metaverb.io.options import ReadOptions
from metaverb.io.readers.headers import create_grid_table
from metaverb.io.readers.rows import read_row_documents
from metaverb.io.readers.tables import DoubtfulHeaderError, Table, create_record_table
from metaverb.io.readers.text_column import get_text_column_names
from metaverb.io.results import is_result_record, is_unchanged_jsonl, iter_json_lines, read_results
from metaverb.io.source import Source

# Readers are given by name, so that a format's library is imported only when a file needs it.
_DOCUMENT_READERS = {
    **dict.fromkeys(("txt", "text"), "text:read_plain"),
    **dict.fromkeys(("md", "markdown"), "markdown:read_markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html:read_html"),
    **dict.fromkeys(("xml", "tei"), "xml:read_xml"),
    "docx": "word:read_word",
    "pdf": "pdf:read_pdf",
    **dict.fromkeys(("srt", "vtt"), "subtitles:read_subtitles"),
    "cha": "chat:read_chat",
    "json": "json:read_json",
    **dict.fromkeys(("conllu", "cupt"), "conllu:read_treebank"),
}
_GRID_READERS = {**dict.fromkeys(("csv", "tsv"), "delimited:read_delimited"), "xlsx": "excel:read_workbook"}
# These formats hold either a table or saved results.
_RECORD_READERS = {
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl:read_json_records"),
    "parquet": "parquet:read_parquet_records",
}
_TABLE_FORMATS = (*_GRID_READERS, *_RECORD_READERS)
INPUT_FORMATS = (*_DOCUMENT_READERS, *_TABLE_FORMATS)
# Read as plain text, these would give markup for words.
_UNSUPPORTED_FORMATS = ("rtf", "tex", "doc", "xls", "odt", "ods")


def get_file_format(path: Path) -> str:
    """Return the extension of `path`, in lower case and without its dot."""
    return path.suffix.lower().lstrip(".")


def read_documents(source: Source, file_format: str) -> Iterator[DocumentChunk]:
    """Read `source` with the reader of `file_format`. An unknown format is read as plain text."""
    if file_format in _UNSUPPORTED_FORMATS:
        raise source.create_error(f".{file_format} files are not supported", "Save it as .docx, .xlsx, .jsonl or .txt")
    # Transcripts are often renamed, since no editor opens a .vtt file by default.
    if file_format == "txt" and not source.options.input_format and next(source.iter_blocks()).startswith("WEBVTT"):
        file_format = "vtt"
    if file_format in ("jsonl", "ndjson"):
        if is_unchanged_jsonl(source):
            return read_results(source, iter_json_lines(source))
        if next(source.iter_blocks()).lstrip().startswith("["):
            file_format = "json"
    if file_format in _RECORD_READERS:
        read_records = _import_reader(_RECORD_READERS[file_format])
        _, first_record = next(read_records(source), ("", {}))
        if is_result_record(first_record):
            source = replace(source, options=ReadOptions())  # --encoding is for the user's files, not ours
            read_lines = _import_reader("parquet:iter_encoded_records") if file_format == "parquet" else iter_json_lines
            return read_results(source, read_lines(source))
    if file_format in _TABLE_FORMATS:
        tables, errors = _open_tables(source, file_format, get_text_column_names(source.options), assume_header=False)
        return read_row_documents(source, tables, errors)
    chunks: Iterator[DocumentChunk] = _import_reader(_DOCUMENT_READERS.get(file_format, "text:read_plain"))(source)
    return chunks


def read_tables(path: Path, expected: Collection[str]) -> list[Table]:
    """Read a file of tables that have a header, such as metadata or a review sheet, into memory.

    Args:
        path: A CSV, TSV, Excel, JSON Lines or Parquet file.
        expected: Normalized column names that identify the header row.

    Returns:
        A table per visible worksheet, or the file's only table.
    """
    if (file_format := get_file_format(path)) not in _TABLE_FORMATS:
        raise MetaverbError(f"{path}: not a table. Give a file with one of the extensions {', '.join(_TABLE_FORMATS)}.")
    with Source.open(path) as source:
        tables, _ = _open_tables(source, file_format, expected, assume_header=True)
        return [replace(table, rows=list(table.rows()).__iter__) for table in tables]


@cache
def _import_reader(name: str) -> Any:
    return resolve_name(f"metaverb.io.readers.{name}")


def _open_tables(
    source: Source, file_format: str, expected: Collection[str], assume_header: bool
) -> tuple[list[Table], list[MetaverbError]]:
    """Return the tables of `source`, and an error for each worksheet whose header is doubtful."""
    if file_format in _RECORD_READERS:
        return [create_record_table(source, partial(_import_reader(_RECORD_READERS[file_format]), source))], []
    tables: list[Table] = []
    errors: list[MetaverbError] = []
    for grid in _import_reader(_GRID_READERS[file_format])(source, expected):
        try:
            tables.append(create_grid_table(source, grid, expected, assume_header))
        except DoubtfulHeaderError as error:
            errors.append(error)
    return tables, errors
