"""Tables of results as text, HTML, CSV and data frames."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tabulate import tabulate

from metaverb.errors import require_extra
from metaverb.io.output import open_output_stream
from metaverb.io.writers.controls import escape_controls
from metaverb.io.writers.csv import write_csv
from metaverb.statistics.intervals import Estimate

if TYPE_CHECKING:
    import pandas

_MAX_HTML_ROWS = 100


class TextTable(NamedTuple):
    """A table to display. Each row is a name, then text, numbers or estimates, which get `digits` decimals."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    # One for all columns, or one per column.
    digits: int | Sequence[int] = 1

    def render_text(self) -> str:
        """Return the table in aligned columns."""
        cells = self._format_rows()
        align = ["left", *["right"] * (len(self.columns) - 1)] if cells else None
        return tabulate(cells, list(map(escape_controls, self.columns)), disable_numparse=True, colalign=align)

    def render_html(self) -> str:
        """Return the first rows as an HTML table."""
        cells, columns = self._format_rows(), list(map(escape_controls, self.columns))
        table = str(tabulate(cells[:_MAX_HTML_ROWS], columns, "html", disable_numparse=True))
        omitted_count = len(cells) - _MAX_HTML_ROWS
        return table + (f"<p>{omitted_count:,} more rows are in to_pandas().</p>" if omitted_count > 0 else "")

    def _format_rows(self) -> list[list[str]]:
        digits = [self.digits] * len(self.columns) if isinstance(self.digits, int) else self.digits
        return [list(map(_format_cell, row, digits, strict=False)) for row in self.rows]


def _format_cell(value: Estimate | str | float | None, digits: int) -> str:
    if isinstance(value, str):
        return escape_controls(value)
    if isinstance(value, Estimate):
        center, low, high = (_format_cell(None if number is None else float(number), digits) for number in value)
        return center if value.low is None else f"{center} ({low} to {high})"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:z.{digits}f}"


class ResultTable(ABC):
    """Base of the results of a corpus. `print` shows what the command prints, and a notebook shows it as HTML."""

    @property
    @abstractmethod
    def columns(self) -> Sequence[str]:
        """The columns of the CSV file and of the data frame."""

    @abstractmethod
    def iter_rows(self) -> Iterator[Sequence[Any]]:
        """Yield the rows of the CSV file and of the data frame. None is an empty cell."""

    @abstractmethod
    def _iter_blocks(self) -> Iterator[TextTable | str]:
        """Yield the tables and paragraphs to display."""

    def to_pandas(self) -> pandas.DataFrame:
        """Return the rows of the CSV file as a data frame. This needs the `pandas` extra."""
        with require_extra("pandas", "to_pandas"):
            import pandas

        columns, *rows = self._iter_safe_rows()
        return pandas.DataFrame(rows, columns=columns)

    def __str__(self) -> str:
        blocks = self._iter_blocks()
        return "\n\n".join(
            escape_controls(block) if isinstance(block, str) else block.render_text() for block in blocks
        )

    def _repr_html_(self) -> str:
        page = "\n".join(
            f"<p>{html.escape(escape_controls(block))}</p>" if isinstance(block, str) else block.render_html()
            for block in self._iter_blocks()
        )
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'  # "$" in a name is no mathematics

    def _save_csv(self, path: Path) -> None:
        rows = self._iter_safe_rows()
        with open_output_stream(path) as stream:
            write_csv(next(rows), rows, stream)

    def _iter_safe_rows(self) -> Iterator[list[Any]]:
        yield list(map(escape_controls, self.columns))
        for row in self.iter_rows():
            yield [escape_controls(cell) if isinstance(cell, str) and not cell.isprintable() else cell for cell in row]
