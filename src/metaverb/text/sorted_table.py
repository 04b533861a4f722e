"""Look up lines in a packaged table."""

from bisect import bisect_left
from compression import zstd
from functools import cache
from pathlib import Path


class SortedTable:
    """The sorted lines of a Zstandard-compressed file. They are searched unparsed, since a dict is slow to load.

    Args:
        path: The file. If it has credits, an empty line ends them.
    """

    def __init__(self, path: Path) -> None:
        self._lines = zstd.decompress(path.read_bytes()).rpartition(b"\n\n")[2].splitlines()

    def find_line(self, prefix: str) -> str | None:
        """Return the rest of the first line that starts with `prefix`, or None."""
        lines, key = self._lines, prefix.encode(errors="replace")
        index = bisect_left(lines, key)
        return lines[index][len(key) :].decode() if index < len(lines) and lines[index].startswith(key) else None


@cache
def load_table(path: Path) -> SortedTable:
    """Return the table in the file `path`, which is read once."""
    return SortedTable(path)
