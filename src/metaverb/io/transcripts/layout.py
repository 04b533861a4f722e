"""Find the timestamps and line numbers of a text, and reduce it to a form in which labels are simple to match."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from metaverb.io.cleaning import mask_spans
from metaverb.text.words import mask_color_codes
from metaverb.units import Span

# Stands for each character of a timestamp in `Layout.text`.
TIMESTAMP_CHARACTER = "\x01"
SENTENCE_END_CHARACTERS = ".?!…\"”’')]"
# How a messenger names a recent day.
DAY = (
    r"(?:Today|Yesterday|(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*[ ]\d\d?(?:,[ ]\d{4})?)"
)

_CLOCK = r"""(?: \d{1,2}:\d\d?:\d\d?\.\d{1,3} | \d\d(?:;\d\d){3}
               | \d{1,3}:\d\d(?::\d\d)? (?:[.,:]\d{1,3}(?!:))? (?:[ ]?(?i:[ap]m\b|[ap]\.m\.))? )"""
_DATE = r"\d{1,4}[/.-][ ]?\d\d?[/.-][ ]?\d{1,4}"
# A messenger writes the date and the time as the user's locale does, in any order and with any words between them.
# Only their delimiters are fixed: brackets, or a dash after them.
_MESSAGE_TIME = re.compile(
    r"\n[ ]*+(?:(?P<enclosed>\[(?P<time>[^\n\[\]]{10,40}+)\])|(?P<bare>\d(?:(?!: )[^\n]){9,30}?)(?= [-–] ))"
)
_MESSAGE_DATE = re.compile(rf"(?<![\d:.]){_DATE}|\d/\d\d?,|\b20\d\d\b")
_MESSAGE_CLOCK = re.compile(r"\d[:.]\d\d")
_TIME = re.compile(
    rf"""(?=\d) (?<![\d:.])
         (?: (?P<time> (?P<date>{_DATE},?[ ])? {_CLOCK} | (?<=\[)\d\d\.\d\d(?:\.\d\d)?(?=])
                       | (?<=[\[(])\d+\.\d+s | (?<=\n\[)\d+\.\d+(?=[ ]-) )
             (?P<range> [ ]?(?:--?>|[-–]|,(?=\d+:\d\d:))[ ]? (?:{_CLOCK}|\d+\.\d+s?) )?
           | (?P<duration> (?:\d\d?[ ](?:hour|minute|second)s?[ ]?){{1,3}} ) (?:{_CLOCK})? (?=[ ]*+\n) )
         (?![\d]|:\d)""",
    re.VERBOSE,
)
# Each begins with a literal, so they rule out a text much faster than `_TIME` does.
_TIME_HINTS = [
    re.compile(hint)
    for hint in (r":\d", r";\d\d;", r"\[\d+\.\d", r"\(\d+\.\d+s", r"second(?<=\d second)", r"minute(?<=\d minute)")
]
# What encloses a time: "[inaudible 00:03:21]", and "#00:03:21-4#" from f4.
_OPENING = re.compile(rf"(?:\[(?:[a-z]{{1,15}} |{DAY} )?|[({{<#])\Z")
_CLOSING = re.compile(r"(?:-\d)?[\])}>#]")
_SPACE = re.compile("[\x01\x0c\xa0\u2000-\u200a\u200e\u200f\u202a-\u202f\u3000\ufeff]")
_LINE_BREAKS = "\r\x0b\x85\u2028"
_CLOSING_TAG = re.compile(r"</([A-Za-z]+)>")
_NONBLANK_LINE = re.compile(r"\n[ \t]*+\S")
_LINE_NUMBER = re.compile(r"\n[ \t]*+(\d{1,5})(?=\s)")
_LINE_END = re.compile(r"[ \t]*+\n")
# The header row of a transcript in a table.
_SPEAKER_CELL = r"(?:speakers?(?:[ ](?:name|id))?|name|who|participant)"
_SPEECH_CELL = r"(?:text|transcript\w*|speech|utterance|dialogue|content)"
_TABLE_HEADER = re.compile(
    rf"""\n[ \t]*+ (?:[\w\#. ]{{1,15}}\t){{0,3}}
         (?: {_SPEAKER_CELL} \t (?:(?:time|start|end)[\w ]{{0,9}}\t|(?P<unknown>[\w ]{{1,15}}\t)){{0,2}} {_SPEECH_CELL}
           | {_SPEECH_CELL} (?=(?P<trailing_speaker>\t{_SPEAKER_CELL})\b) )
         (?P<trailing>(?:\t[\w /]{{1,30}}){{0,3}}) (?=[ \t]*+\n)""",
    re.VERBOSE | re.IGNORECASE,
)
# A line number is followed by the next, except at a page break or a number that wrapped to the start of a line.
_MIN_CONSECUTIVE_SHARE = 0.7


class Timestamp(NamedTuple):
    """A time in a text. Whether it is markup or part of a sentence depends on the rest of the text."""

    start: int
    end: int
    value: str
    has_date: bool
    opens_line: bool
    is_whole_line: bool
    is_enclosed: bool
    # No sentence has a time in this form.
    is_markup: bool


class Layout:
    """A text with the offsets of the original, plain spaces and line feeds, and placeholders for timestamps.

    Args:
        text: The text. It must begin and end with a line feed.
    """

    def __init__(self, text: str) -> None:
        # U+2029 separates the cells of a table row.
        text = text.replace("\r\n", " \n").replace("\u2029", "\t").replace("：", ":")
        for line_break in _LINE_BREAKS:  # faster than a pattern
            text = text.replace(line_break, "\n")
        text = mask_color_codes(_SPACE.sub(" ", text))
        self.line_count = len(_NONBLANK_LINE.findall(text))
        self.line_numbers = find_line_numbers(text)
        text = mask_spans(text, self.line_numbers)
        self.timestamps: dict[int, Timestamp] = {}
        for find_timestamps in (_find_message_timestamps, _find_other_timestamps):
            if timestamps := list(find_timestamps(text)):
                self.timestamps |= {timestamp.start: timestamp for timestamp in timestamps}
                text = mask_spans(text, [timestamp[:2] for timestamp in timestamps], TIMESTAMP_CHARACTER)
        self.text = text
        self.closing_tags = set(_CLOSING_TAG.findall(text)) if "<" in text else set()
        self.table_header = _TABLE_HEADER.search(text) if "\t" in text else None

    def find_timestamp(self, start: int, end: int) -> Timestamp | None:
        """Return the first timestamp between the offsets `start` and `end`."""
        return self.timestamps.get(self.text.find(TIMESTAMP_CHARACTER, start, end))

    def find_previous_character(self, offset: int) -> int:
        """Return the offset of the last character before `offset` that is no space and no timestamp, or 0."""
        offset -= 1
        while offset > 0 and self.text[offset] in " \t\n\x01":
            offset -= 1
        return max(offset, 0)

    def select_markup_timestamps(self, is_transcript: bool) -> list[Timestamp]:
        """Return the timestamps that are no words: by their form, or since their position recurs."""
        timestamps = self.timestamps.values()
        if not timestamps:
            return []
        leading_count = sum(timestamp.opens_line for timestamp in timestamps)
        has_time_column = leading_count >= max(2, self.line_count / 3)
        set_off_count = sum(timestamp.is_whole_line or timestamp.is_enclosed for timestamp in timestamps)
        return [
            timestamp
            for timestamp in timestamps
            if timestamp.is_markup
            or (timestamp.opens_line and has_time_column)
            or ((timestamp.is_whole_line or timestamp.is_enclosed) and (is_transcript or set_off_count > 1))
        ]


def find_line_numbers(text: str) -> list[Span]:
    """Return the spans of the line numbers of `text`, or none unless most of its lines count upwards.

    Args:
        text: Lines, each preceded by a line feed.
    """
    matches = list(_LINE_NUMBER.finditer(text))
    if len(matches) < 3:
        return []
    consecutive_count = 1 + sum(int(second[1]) - int(first[1]) == 1 for first, second in pairwise(matches))
    # Numbers on lines of their own belong to other lines, as in subtitles or a PDF's margin.
    own_line_count = sum(bool(_LINE_END.match(text, match.end())) for match in matches)
    min_count = len(_NONBLANK_LINE.findall(text)) * (0.2 if own_line_count == len(matches) else 0.6)
    is_numbered = consecutive_count >= max(min_count, _MIN_CONSECUTIVE_SHARE * len(matches))
    return [match.span(1) for match in matches] if is_numbered else []


def _find_message_timestamps(text: str) -> Iterator[Timestamp]:
    for match in _MESSAGE_TIME.finditer(text):
        value = match["time"] or match["bare"]
        remainder, date_count = _MESSAGE_DATE.subn(" ", value, 1)
        if date_count and _MESSAGE_CLOCK.search(remainder):
            start, end = match.span("enclosed" if match["time"] else "bare")
            is_whole_line = bool(_LINE_END.match(text, end))
            yield Timestamp(start, end, value, True, True, is_whole_line, bool(match["time"]), is_markup=False)


def _find_other_timestamps(text: str) -> Iterator[Timestamp]:
    if any(hint.search(text) for hint in _TIME_HINTS):
        yield from filter(None, (_create_timestamp(text, match) for match in _TIME.finditer(text)))


def _create_timestamp(text: str, match: re.Match[str]) -> Timestamp | None:
    start, end = match.span()
    opening, closing = _OPENING.search(text, max(start - 17, 0), start), _CLOSING.match(text, end)
    bracket = ""
    if opening and closing:
        start, end, bracket = opening.start(), closing.end(), opening[0][0]
    opens_line = text[max(start - 20, 0) : start].rstrip(" \t").endswith("\n")
    is_whole_line = opens_line and bool(_LINE_END.match(text, end))
    # "It took 3 minutes" is a sentence. Teams gives the seconds too, or the time a line of its own.
    if match["duration"] and not is_whole_line and match["duration"].split()[2:3] == []:
        return None
    value = (match["time"] or match["duration"]).strip()
    is_markup = ">" in (match["range"] or "") or (bool(bracket) and value.count(":") > 1)
    # Prose has times and verses in parentheses.
    is_enclosed = bracket not in ("", "(")
    return Timestamp(start, end, value, bool(match["date"]), opens_line, is_whole_line, is_enclosed, is_markup)
