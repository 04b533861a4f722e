"""An open input file: its bytes, its text, its size limits and its error messages."""

import io
import logging
import os
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, TextIO

from metaverb.errors import MetaverbError
from metaverb.io.options import ReadOptions

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
# The limit on anything that is held whole: a document with markup, a line, a copy of a pipe.
MAX_BYTES = 1 << 30
MAX_NESTING = 200

_BLOCK_SIZE = 1 << 16
# The encodings of English text. With every code page as a candidate, the detector misreads short files.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman"]
# A short file scores about the same in both code pages, of which Mac Roman is by far the rarer.
_MAC_ROMAN_PENALTY = 0.015
_ENCODING_REMEDY = "Save it as UTF-8 text, or name its encoding with --encoding"
_UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")
# By detected code page: what UTF-8's quotation marks and accents look like in it, which shows a mix of the two.
_MOJIBAKE = {
    "cp1252": re.compile(rf"{_UNDECODED_BYTE.pattern}|â€|Ã[\xa1-\xbf]"),
    "mac-roman": re.compile("‚Ä|√[°-ø]"),
}
# The container of .doc and .xls files, and of any Office file that is encrypted.
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class UnsupportedContentError(MetaverbError):
    """A valid file that holds no corpus text, such as a JSON configuration. In a directory it is only skipped."""


@dataclass(frozen=True)
class Source:
    """An open file that can be read repeatedly from its start, by one stream at a time."""

    # The file's name in messages.
    location: str
    # The document's name in results.
    name: str
    descriptor: int
    options: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Source]:
        """Open `path`, or standard input for `STANDARD_INPUT`. A pipe is first copied to a temporary file."""
        location = "standard input" if path == STANDARD_INPUT else str(path)
        with ExitStack() as stack:
            try:
                file = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
                if path == STANDARD_INPUT or not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                    file = _copy_pipe(file, stack.enter_context(TemporaryFile()), location)
            except OSError as error:
                raise MetaverbError(f"{location}: {error.strerror}. Check the path and its permissions.") from error
            yield cls(location, path.name, file.fileno())

    def open_binary(self) -> BinaryIO:
        """Return a stream of the bytes from the start. It invalidates any earlier stream."""
        os.lseek(self.descriptor, 0, os.SEEK_SET)
        return open(self.descriptor, "rb", closefd=False)

    def open_whole(self) -> BinaryIO:
        """Return a stream of the bytes for a parser that holds them all, if the file is within `MAX_BYTES`."""
        self.check_size(os.fstat(self.descriptor).st_size)
        return self.open_binary()

    def open_archive(self) -> BinaryIO:
        """Return a stream of the bytes of a ZIP file, if its unpacked size is within `MAX_BYTES`."""
        with zipfile.ZipFile(self.open_binary()) as archive:
            self.check_size(sum(member.file_size for member in archive.infolist()))
        return self.open_whole()

    @cached_property
    def text(self) -> str:
        """The whole text, as `iter_blocks` yields it."""
        self.open_whole().close()
        return "".join(self.iter_blocks())

    def iter_blocks(self) -> Iterator[str]:
        """Yield the text in blocks, without a byte-order mark. Line ends are kept, so offsets match the file."""
        if self._short_text is not None:
            yield self._short_text
            return
        with self._open_text(self._encoding) as stream:
            yield stream.read(_BLOCK_SIZE).lstrip("\ufeff")
            yield from iter(partial(stream.read, _BLOCK_SIZE), "")

    def iter_lines(self) -> Iterator[str]:
        """Yield each line with its line end, and without a byte-order mark."""
        with self._open_text(self._encoding) as stream:
            for line in iter(partial(stream.readline, MAX_BYTES + 1), ""):
                if len(line) > MAX_BYTES:  # saves a call per line
                    self.check_size(len(line))
                yield line.lstrip("\ufeff")

    def _open_text(self, encoding: str) -> TextIO:
        return io.TextIOWrapper(self.open_binary(), encoding, "surrogateescape", newline="")

    @cached_property
    def _short_text(self) -> str | None:
        """The text, if it is valid UTF-8 and within one block. Such a file is read once instead of three times."""
        os.lseek(self.descriptor, 0, os.SEEK_SET)
        data = os.read(self.descriptor, _BLOCK_SIZE)
        is_whole = not self.options.encoding and not os.read(self.descriptor, 1)
        return data.decode().lstrip("\ufeff") if is_whole and _is_utf8(data) else None

    @cached_property
    def _encoding(self) -> str:
        encoding = self.options.encoding or self._detect_encoding()
        self._validate_text(encoding)
        if not self.options.encoding and not encoding.startswith("utf"):
            logger.warning("%s: read as %s. If that is wrong, name the encoding (--encoding).", self.location, encoding)
        return encoding

    def _detect_encoding(self) -> str:
        with self.open_binary() as stream:
            blocks: Iterator[bytes] = iter(partial(stream.read, _BLOCK_SIZE), b"")
            if not (block := next((block for block in blocks if _is_not_ascii(block)), b"")):
                return "utf-8"
            block += stream.read(8)  # completes a character that the block cuts
        if _is_utf8(block):
            return "utf-8"
        import chardet

        # ASCII lines would dilute the evidence.
        sample = b"".join(line for line in block.splitlines(keepends=True) if _is_not_ascii(line))
        results = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False)
        best = max(
            results, key=lambda each: each["confidence"] - _MAC_ROMAN_PENALTY * (each["encoding"] == "mac-roman")
        )
        return best["encoding"] or "utf-8"

    def _validate_text(self, encoding: str) -> None:
        """Decode the whole file once, so that an invalid one is rejected before it gives any result."""
        line_number, cause = 1, f"the text is not valid {encoding}, mixes encodings, or is truncated"
        invalid_text = _UNDECODED_BYTE if self.options.encoding else _MOJIBAKE.get(encoding, _UNDECODED_BYTE)
        try:
            with self._open_text(encoding) as stream:
                while block := stream.read(_BLOCK_SIZE):
                    if "\0" in block:
                        cause = "it has NUL bytes, so it is a binary file or has another encoding"
                        raise self.create_error(cause, _ENCODING_REMEDY)
                    if not block.isascii() and (match := invalid_text.search(block)):
                        line_number += block.count("\n", 0, match.start())
                        raise self.create_error(cause, _ENCODING_REMEDY, f"line {line_number}")
                    line_number += block.count("\n")
        except UnicodeError as error:
            raise self.create_error(cause, _ENCODING_REMEDY) from error

    def create_error(self, cause: str, remedy: str, within: str = "") -> MetaverbError:
        """Return an error that names this file.

        Args:
            cause: What is wrong, in lower case and without a full stop.
            remedy: What to do, capitalized and without a full stop.
            within: The location in the file, such as "line 7".
        """
        return MetaverbError(f"{self.location}{within and ', '}{within}: {cause}. {remedy}.")

    def check_size(self, size: int) -> None:
        """Reject the file if `size`, the number of bytes or characters to hold at once, exceeds `MAX_BYTES`."""
        if size > MAX_BYTES:
            cause = f"more than {MAX_BYTES >> 30} GB of it would have to be held in memory"
            raise self.create_error(cause, "Split it into smaller files")

    @contextmanager
    def wrap_parser_errors(self, kind: str) -> Iterator[None]:
        """Turn any exception of a third-party parser into a `MetaverbError` that names the cause.

        Args:
            kind: The expected type of file, such as "Excel workbook".
        """
        try:
            yield
        except MetaverbError:
            raise
        except Exception as error:
            raise self.create_error(*self._explain_parser_error(kind, error)) from error

    def _explain_parser_error(self, kind: str, error: Exception) -> tuple[str, str]:
        with self.open_binary() as stream:
            head = stream.read(_BLOCK_SIZE)
            is_ole = head.startswith(_OLE_SIGNATURE)
            is_encrypted = is_ole and "EncryptedPackage".encode("utf-16-le") in head + stream.read(MAX_BYTES)
        if is_encrypted or re.search(r"\bpassword\b", str(error), re.IGNORECASE):
            return f"the {kind} is protected by a password", "Save a copy without the password"
        if is_ole:
            return "it has the binary format of Office 97-2003", "Open it, and save it as .docx or .xlsx"
        if not head:
            return "the file is empty", "Export or download it again"
        detail = " ".join(str(error).split())[:100].rstrip(".") or type(error).__name__
        return (
            f"not a readable {kind} ({detail})",
            "Export or download it again, or name its format with --input-format if the extension is wrong",
        )


def _is_not_ascii(data: bytes) -> bool:
    return b"\0" in data or not data.isascii()


def _is_utf8(data: bytes) -> bool:
    return b"\0" not in data and not _UNDECODED_BYTE.search(data.decode(errors="surrogateescape"))


def _copy_pipe(pipe: BinaryIO, file: BinaryIO, location: str) -> BinaryIO:
    while block := pipe.read(_BLOCK_SIZE):
        file.write(block)
        if file.tell() > MAX_BYTES:
            raise MetaverbError(f"{location}: the pipe exceeds {MAX_BYTES >> 30} GB. Save it, and name the file.")
    file.flush()
    return file


def read_text(path: Path) -> str:
    """Return the decoded text of the file at `path`."""
    with Source.open(path) as source:
        return source.text
