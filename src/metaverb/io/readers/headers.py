"""Find the header of a grid: below a title, above a survey's extra header rows, or missing."""

import logging
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, starmap, takewhile, zip_longest
from statistics import fmean, median_high

from metaverb.io.readers.tables import (
    DoubtfulHeaderError,
    Grid,
    Row,
    Table,
    ends_sentence,
    is_blank,
    normalize_column_name,
)
from metaverb.io.source import Source
from metaverb.io.transcripts.names import is_common_name, is_noun
from metaverb.text.lemmas import lemmatize_word

logger = logging.getLogger(__name__)

type _Rows = Sequence[Sequence[str]]

_SAMPLE_ROW_COUNT = 20
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_YEAR = re.compile(r"(?:19|20)\d\d")
# A number, a date or a time, with 0 for each number.
_NUMERIC_SHAPE = re.compile(r"\W*(?:[A-Z][a-z]{2}\W+){0,2}0(?:[\W0A-Z]|[ap]m|(?<=\W[A-Z])[a-z]+)*")
_MISSING_VALUES = ("na", "n/a", "nan", "null", "none", "-")
_USUAL_NAMES = ("id", "name", "speaker", "participant", "respondent", "timestamp", "date", "user", "gender", "age")
# Words of column names that are no nouns, or not only nouns.
_NAME_WORDS = {"my", "your", "free", "open", "full", "raw", "original", "other", "additional"}
_NAME_WORDS |= {"abstract", "content", "lyric", "narrative"}
# Nouns that name a column of text, and that nobody gives as an answer.
_TEXT_NOUN = re.compile(
    r"(?i)text|comment|answer|response|feedback|review|stor(?:y|ies)|quot|excerpt|extract|sentence|description|note"
)
_PRONOUN = re.compile(r"(?i)none|(?:no|some|any|every)(?:thing|body|one)")
_DECISIVE_SCORE = 100
_GENERATED_NAME = re.compile(r"column \d+")
# A cell of the extra header rows that Qualtrics and SurveyMonkey write.
_SUBHEADER_CELL = re.compile(r'\{"ImportId":.*\}|Response ?ID|Open-Ended Response')
_QUESTION_CODE = re.compile(r"(?i)Q(?:ID)?\d.*")
_QUESTION = re.compile(r"(?is)(?:please|tell us|describe)\b.*|(?:what|how|why) [^.!]*|(?:\S++\s++){2}.*\?(?: - .*)?")
_ADDRESS = re.compile(r"(?i)\b(?:your?|please|tell us|describe)\b")


def create_grid_table(source: Source, grid: Grid, expected: Collection[str], assume_header: bool) -> Table:
    """Create a table from `grid`, and validate all its rows. A column without a name is called "column N".

    Args:
        source: The file, for messages.
        grid: The cells.
        expected: Normalized column names that identify the header row.
        assume_header: Whether the table must have a header. If not, a first row that reads as data is data.
    """
    sample = list(islice(grid.iter_rows(), _SAMPLE_ROW_COUNT))
    if not sample:
        return Table([], lambda: iter([]), grid.sheet)
    rows = [[cell.strip() for cell in cells] for _, cells in sample]
    start = _find_first_row(rows, expected)
    location, header = (grid.sheet and f"sheet {grid.sheet}, ") + sample[start][0], rows[start]
    data_score = 0 if assume_header else _compute_data_score(rows[start:], expected)
    index = max(range(len(header)), key=lambda index: len(header[index]))
    if data_score == 1 and not _has_generated_name(expected):
        raise DoubtfulHeaderError(
            f"{source.location}, {location}: the table seems to have no header, since its first row reads as data "
            f"({header[index][:40]!r}). Add a header, or give --text-column 'column {index + 1}'. "
            "If it is a header, give its text column's name."
        )
    if start and not assume_header:
        logger.info("%s, %s: the table begins here. The rows above were skipped as a title.", source.location, location)
    if data_score > 0:
        logger.warning("%s, %s: the table has no header, so its first row is data.", source.location, location)
        header = [""] * max(map(len, rows[start:]))
    else:
        # Only the part of speech of one word speaks for a header here.
        if not assume_header and _compute_data_score(rows[start:], {*expected, "column 1"}) > 0:
            message = "%s, %s: %s was read as the header. If it is data, give --text-column 'column %d'."
            logger.warning(message, source.location, location, repr(header[index][:40]), index + 1)
        start += 1 + len(list(takewhile(lambda row: _is_subheader(row, header), rows[start + 1 : start + 3])))
        if not assume_header and _has_questions(header, rows[start:]):
            logger.warning("%s, %s: skipped, as it holds the survey's questions.", source.location, sample[start][0])
            start += 1

    def iter_data() -> Iterator[tuple[str, Sequence[str]]]:
        # Concatenated files repeat their header.
        return (row for row in islice(grid.iter_rows(), start, None) if row[1] != header or len(header) == 1)

    indices: dict[str, int] = {}
    for index in _find_used_columns(source, iter_data(), header, is_delimited=not grid.sheet):
        name = normalize_column_name(header[index] if index < len(header) else "") or f"column {index + 1}"
        if indices.setdefault(name, index) != index:
            raise source.create_error(f"two columns are named {name!r}", "Rename one", location)

    def iter_rows() -> Iterator[Row]:
        for location, cells in iter_data():
            yield Row(location, {name: cells[index] if index < len(cells) else "" for name, index in indices.items()})

    return Table(list(indices), iter_rows, grid.sheet)


def _find_first_row(rows: _Rows, expected: Collection[str]) -> int:
    """Return the index of the first row below any title, which fills fewer cells than the table's rows do."""
    cell_counts = [sum(map(bool, row)) for row in rows]
    named = [index for index, row in enumerate(rows) if any(normalize_column_name(c) in expected for c in row)]
    if max(cell_counts) <= 1:
        start = next(iter(named), 0)
        return 0 if any(ends_sentence("".join(row)) for row in rows[1:start]) else start
    usual_count = median_high(count for count in cell_counts if count > 1)
    # The first cell of a header may be blank, above row numbers.
    start = next(index for index, count in enumerate(cell_counts) if count + (not rows[index][0]) >= usual_count)
    start = next((index for index in named if index < start and cell_counts[index] > 1), start)
    # A header with blank cells, or a sparse first row, is no title if the row below it is data.
    while start and _compute_data_score(rows[start:], expected) > 0:
        if cell_counts[start - 1] == 1 and " " in rows[start - 1][0] and start - 1 not in named:
            break
        start -= 1
    return start


def _compute_data_score(rows: _Rows, expected: Collection[str]) -> int:
    """Return the evidence that the first of `rows` is data: 1 is doubtful, and 0 or less means a header."""
    first = rows[0]
    transposed = zip_longest(first, *(row for row in rows[1:] if row != first), fillvalue="")
    columns = [(cell, list(filter(None, values))) for cell, *values in transposed if cell]
    names = {normalize_column_name(cell) for cell, values in columns if cell not in values}
    has_subheader = any(_is_subheader(row, first) for row in rows[1:3]) or _has_questions(first, rows[1:])
    if has_subheader or not names.isdisjoint([*expected, *_USUAL_NAMES]):
        return 0
    # Sentences count only once, since a form's header has a question in each column.
    has_text = any(starmap(_is_sentence, columns)) or (
        any(_is_text(values) for _, values in columns) and not _has_names(columns, expected)
    )
    return sum(starmap(_compare_shapes, columns)) + has_text


def _has_generated_name(expected: Collection[str]) -> bool:
    return any(map(_GENERATED_NAME.fullmatch, expected))


def _has_names(columns: Sequence[tuple[str, Sequence[str]]], expected: Collection[str]) -> bool:
    """Return whether the first cells of `columns` are names. A single noun above text may also be a short answer."""
    named = [(cell, values) for cell, values in columns if _is_name(cell)]
    if len(named) != 1:
        return bool(named)
    cell, values = named[0]
    if not _is_text(values) or not is_common_name(cell) or _TEXT_NOUN.search(cell):
        return True
    has_short_answers = any(len(value.split()) <= 2 and value[0].isupper() == cell[0].isupper() for value in values)
    return not has_short_answers and not _has_generated_name(expected)


def _is_name(cell: str) -> bool:
    """Return whether `cell` is a code or is made of nouns, as "Customer feedback" is, unlike "Too slow" and "Ana"."""
    if not any(map(str.isalpha, cell)) or cell.lower() in _MISSING_VALUES:
        return False
    if " " not in cell and not is_common_name(cell):
        return not (cell.isalpha() and cell.istitle())
    if cell.lower().endswith(" text"):
        return True
    return all(map(is_noun, {lemmatize_word(word, "NOUN") for word in _WORD.findall(cell)} - _NAME_WORDS))


def _is_text(values: Sequence[str]) -> bool:
    return bool(values) and fmean(len(value.split()) for value in values) >= 2


def _compare_shapes(cell: str, values: Sequence[str]) -> int:
    """Return 1 if `cell` resembles the `values` below it, and less than 0 if it is a name above numbers or IDs."""
    if _YEAR.fullmatch(cell) and not any(_YEAR.fullmatch(value) for value in values):
        return 0  # a column per year
    shape, shapes = _NUMBER.sub("0", cell), {_NUMBER.sub("0", value) for value in values}
    if cell in values or ("0" in shape and shape in shapes):
        return 1
    if not shapes or "0" in shape or cell.lower() in _MISSING_VALUES:
        return 0
    if all(map(_NUMERIC_SHAPE.fullmatch, shapes)):
        return -_DECISIVE_SCORE
    return -(len(shapes) == 1 and all("0" in each and " " not in each for each in shapes))


def _is_sentence(cell: str, values: Sequence[str]) -> bool:
    """Return whether `cell` is too long for the name of the text `values` below it, or is a whole reply."""
    if _PRONOUN.fullmatch(cell):
        return _is_text(values)
    if not values or any(map(ends_sentence, values)):
        return len(cell.split()) > 3 or ends_sentence(cell)
    return _is_text(values) and (len(cell.split()) > 2 or ends_sentence(cell))


def _is_subheader(row: Sequence[str], header: Sequence[str]) -> bool:
    """Return whether `row` has a survey's import IDs, or its labels, such as "Start Date" below "StartDate"."""
    pairs = zip(row, header, strict=False)
    has_label = any(" " in cell and name.isalpha() and cell.replace(" ", "") == name for cell, name in pairs)
    return has_label or any(map(_SUBHEADER_CELL.fullmatch, row))


def _has_questions(header: Sequence[str], rows: _Rows) -> bool:
    """Return whether the first of `rows` has a survey's questions, in columns whose other values are answers."""
    if len(rows) < 2 or not any(map(_QUESTION.fullmatch, rows[0])):
        return False
    transposed = zip_longest(header, *rows, fillvalue="")
    columns = [(name, cell, list(filter(None, values))) for name, cell, *values in transposed if cell]
    # A row with an ID or a category of the rows below it is data.
    if any(_compare_shapes(cell, values) > 0 for _, cell, values in columns):
        return False
    # Qualtrics repeats the names of its own columns, such as "Finished".
    has_label = any(name == cell or _is_above_numbers(cell, values) for name, cell, values in columns)
    score = 0
    for name, cell, values in columns:
        if values and _QUESTION.fullmatch(cell) and not any(map(_QUESTION.fullmatch, values)):
            # A respondent may ask a question too, so one sign is not enough.
            has_address = bool(_ADDRESS.search(cell))
            if _is_above_numbers(cell, values) or (has_address and len(header) > 1 and not _is_text(values)):
                return True
            if _QUESTION_CODE.fullmatch(name):
                score += 1 + (has_address or has_label)
    return score > 1


def _is_above_numbers(cell: str, values: Sequence[str]) -> bool:
    return _compare_shapes(cell, values) == -_DECISIVE_SCORE


def _find_used_columns(
    source: Source, rows: Iterator[tuple[str, Sequence[str]]], header: Sequence[str], is_delimited: bool
) -> list[int]:
    """Return the indices of the columns with a name or a value, and reject a row that an unquoted delimiter split."""
    named = {index for index, name in enumerate(header) if name}
    used = set(named)
    max_named_width = len(list(takewhile(bool, header)))
    for location, cells in rows:
        for index in range(max_named_width, len(cells)):
            if index in named or is_blank(cells[index]):
                continue
            # After the comma of a sentence comes a space, which the row's other cells do not begin with.
            if is_delimited and (index >= len(header) or _continues_sentence(cells, index)):
                raise source.create_error(
                    f"the row has more cells than the header names ({cells[index][:30]!r})",
                    "Name every column, and quote cells that hold the delimiter",
                    location,
                )
            used.add(index)
    return sorted(used)


def _continues_sentence(cells: Sequence[str], index: int) -> bool:
    return index > 0 and cells[index][0] == " " and " " in cells[index - 1].strip() and cells[index - 1][0] != " "
