"""The conventions for writing a speaker label, and the lines of a text that fit each."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from metaverb.io.transcripts.layout import DAY, Layout, Timestamp
from metaverb.io.transcripts.names import is_clause, is_enumerator, is_identifier, is_role, remove_qualifier

# In a `Layout`, \x01 stands for a timestamp. Before any label there may be a turn number, a timestamp and a bullet.
_LINE_START = r"\n[ \t]*+(?:\d{1,5}[.)]?[ \t]++)?"
_LEADING_TIME = r"(?:\**+\x01++[\s:|–-]*+)?(?:>>+[ ]?|[-–•][ ])?"
_NAME = r"[^\n\t:\x01]"
_LINE_END = r"(?=[ \t]*+\n)"
_NO_SENTENCE_END = r"(?<![?!;])(?<![?!;][ ])(?<![a-z]{2}\.)(?<![a-z]{2}\.[ ])"
_TITLE = r"(?:Mr|Mr?s|Dr)\.[ ]"
_UPPER_CASE_NAME = rf"(?:{_TITLE}|[A-Z]{{2,20}}+[ ]){{0,2}}[A-Z]{{3,20}}+"
_TITLED_NAME = rf"(?:{_TITLE}|[A-Z][a-z]{{2,20}}+[ ])[A-Z][\w'’-]{{2,20}}+"
# Any delimiter, or none after a code such as "IV" or "P1".
_FIRST_WORD_END = r"(?:>(?=[ ])|(?:[.;)-]|(?<=[A-Z\d]{2}))(?=[ ]++[A-Z\"“(\[]))"
_NUMBERED_NAME = re.compile(r"(\D+)\.(\d+)|([QA])(\d+)")
_ENCLOSED_NAME = re.compile(r"[\[({<]([^\[\]{}<>]+)[\])}>]")
# What Zoom's chat, Webex and messengers write around the name in a label with a time.
_TIMED_NAME = re.compile(
    rf"""From[ ](.+?)(?:[ ][Tt]o[ ].+)? | "(.+)"[ ]\(\d+\)
         | (?!{DAY},) (.+?) (?:[ ]?[,|–—-][ ]|[ ]?(?=Today|Yesterday)) {DAY},? (?:[ ]at)?""",
    re.VERBOSE,
)


class Convention(NamedTuple):
    """A way to write labels."""

    name: str
    pattern: re.Pattern[str]
    # Prose seldom has lines of this shape. The other shapes are also those of headings and lists.
    is_distinctive: bool
    needs_timestamps: bool


def _create_convention(name: str, pattern: str, is_distinctive: bool = False) -> Convention:
    needs_timestamps = name.endswith("time")
    prefix = _LINE_START if needs_timestamps else _LINE_START + _LEADING_TIME
    return Convention(name, re.compile(prefix + pattern), is_distinctive, needs_timestamps)


# Where two fit equally, the earlier one wins.
CONVENTIONS = (
    _create_convention("colon", rf"(?P<name>{_NAME}{{1,80}}+)(?:\t?\x01++[ ]?)?:(?!//|:|(?<=\d:)\d)\**", True),
    _create_convention(
        "bracket", r"(?P<name>[\[({<][^\n\x01\[\]{}<>]{1,60}?[\])}>]\]?)(?:[ ]*+\x01++|(?=\s)|(?<=\d>))", True
    ),
    _create_convention("before time", rf"(?P<name>{_NAME}{{1,80}}+){_NO_SENTENCE_END}\t*+\x01++(?![ ]?[a-z,.])", True),
    _create_convention("above time", rf"(?P<name>{_NAME}{{1,60}}+){_NO_SENTENCE_END}\n\n?[ ]*+\x01++{_LINE_END}"),
    _create_convention("column", r"(?P<name>(?:[^\s:\x01]{1,30}+[ ]?){1,6}+)(?:\t|[ ]{2})(?=[ \t]*+\S)"),
    _create_convention(
        "last column",
        rf"(?![\d\x01 ]*+\t)(?=[^\t]{{1,9999}}+\t(?P<name>{_NAME}{{1,60}}+){_NO_SENTENCE_END}[\t\n])",
        True,
    ),
    _create_convention("line", rf"(?P<name>{_NAME}{{1,40}}+)(?<![.,])(?<![.,][ ]){_NO_SENTENCE_END}{_LINE_END}"),
    _create_convention("dash", r"(?P<name>(?:[^\s:\x01|–—-][^\s:\x01]{0,30}+[ ]){1,4}+)[|–—-]{1,2}(?=[ ])"),
    _create_convention("period", rf"(?P<name>{_UPPER_CASE_NAME}(?=\.\s)|{_TITLED_NAME}(?=\.[ ]++\S))\."),
    _create_convention("first word", rf"(?!{_TITLE})(?P<name>\w{{1,20}}+(?:[ ]\d++)?){_FIRST_WORD_END}"),
)
# The "Q" and "A" of a deposition or a press briefing, whose other labels have a colon.
_QUESTION_OR_ANSWER = _create_convention(
    "colon", r"(?P<name>[QA](?:\d{1,3}(?=\.))?)(?:[.)](?=\s)|(?=[ ]?\t|[ ]{2}|[ ](?:[A-Z\d\"“(]|(?<=Q[ ])[-–—])))"
)
# A typist's slips for a colon. They count only after the name of a known speaker.
MISTYPED_COLON = _create_convention("mistyped", r"(?P<name>[^\n:;–—-]{1,40}+)(?:;|(?<=[ ])[-–—]{1,2})(?=[ \t]++[A-Z])")
_SPACES = re.compile(r"\s*+")


class Label(NamedTuple):
    """The start of a line that has a label's shape."""

    start: int
    # The offset of the speech.
    end: int
    name: str
    timestamp: Timestamp | None
    # Whether the speech begins on a later line.
    is_whole_line: bool

    @property
    def key(self) -> str:
        """What is equal in all the labels of a speaker."""
        return self.name.casefold()


def find_labels(layout: Layout, convention: Convention) -> list[Label]:
    """Return the line starts of `layout` that have the shape of `convention`, whether or not they name a speaker."""
    if convention.needs_timestamps and not layout.timestamps:
        return []
    if convention.name == "column" and "\t" not in layout.text and "  " not in layout.text:
        return []
    start = 0
    if convention.name == "last column":
        # Without its header, such a table is more often one of tasks and their owners.
        if not layout.table_header or not layout.table_header["trailing_speaker"]:
            return []
        start = layout.table_header.end()
    labels = _match_labels(layout, convention, start)
    if convention.name == "colon":
        labels = merge_labels(_find_questions_and_answers(layout), labels)
    if not labels:
        return []
    if convention.name == "first word":
        labels = _remove_single_words(labels)
    elif convention.name == "line":
        labels = _remove_adjacent_lines(labels)
    return _merge_qualified_names(_remove_turn_numbers(labels))


def merge_labels(labels: Sequence[Label], others: Sequence[Label]) -> list[Label]:
    """Return `labels` and each of `others` that overlaps none of them, in text order."""

    def is_overlapping(other: Label) -> bool:
        index = bisect_right(labels, other.end - 1, key=attrgetter("start"))
        return index > 0 and (labels[index - 1].end > other.start or labels[index - 1].start >= other.start)

    return sorted([*labels, *(other for other in others if not is_overlapping(other))])


def _find_questions_and_answers(layout: Layout) -> list[Label]:
    """A line may also begin "A Labour MP" or "Q Branch". So Q must ask questions, or alternate with A."""
    labels = _match_labels(layout, _QUESTION_OR_ANSWER) if "Q" in layout.text else []
    questions = [label for label in labels if label.name[0] == "Q"]
    answers = {label for previous, label in pairwise(labels) if previous.name[0] == "Q" != label.name[0]}
    asking_count = sum("?" in layout.text[label.end : label.end + 500] for label in questions)
    if len(answers) < 2 and asking_count < max(1, len(questions) / 4):
        return []
    if len(answers) < len(questions) / 2:
        return [label for label in questions if label.name == "Q"]  # "Q1." numbers a questionnaire
    # An answer may resume after an objection, but only punctuation or a wide gap tells that from the article.
    return [label for label in labels if label in answers or not layout.text.endswith("A ", 0, label.end)]


def _match_labels(layout: Layout, convention: Convention, offset: int = 0) -> list[Label]:
    labels: list[Label] = []
    for match in convention.pattern.finditer(layout.text, offset):
        start, end = match.start() + 1, match.end()
        spaces = _SPACES.match(layout.text, end)
        assert spaces is not None
        timestamp = layout.find_timestamp(start, end)
        name = _normalize_name(match["name"], timestamp)
        name = name[0] if name in ("Q.", "A.") else name
        if name and (convention.name == "colon" or not is_enumerator(name)):
            labels.append(Label(start, spaces.end(), name, timestamp, "\n" in spaces[0]))
    return labels


def _remove_single_words(labels: Sequence[Label]) -> list[Label]:
    """A sentence may be one word or begin with an acronym, so a first word must recur, or be a code or a role."""
    counts = Counter(label.name for label in labels)
    return [label for label in labels if counts[label.name] > 1 or is_identifier(label.name) or is_role(label.name)]


def _remove_adjacent_lines(labels: Sequence[Label]) -> list[Label]:
    """Of two short lines in a row, the second is speech, unless the first is a title."""
    counts = Counter(label.name for label in labels)
    kept: list[Label] = []
    for label in labels:
        if not kept or kept[-1].end < label.start:
            kept.append(label)
        elif label.timestamp or (counts[kept[-1].name] == 1 < counts[label.name] and not is_clause(label.name)):
            kept[-1] = label
    return kept


def _normalize_name(name: str, timestamp: Timestamp | None) -> str:
    name = " ".join(name.split()).strip("*_~|,–— -")
    match = _ENCLOSED_NAME.fullmatch(name) or (timestamp and _TIMED_NAME.fullmatch(name))
    name = match[match.lastindex or 0].strip() if match else name
    return name if timestamp or "?" in name or any(map(str.isalnum, name)) else ""


def _remove_turn_numbers(labels: Sequence[Label]) -> Sequence[Label]:
    """In "A.1, B.2, A.3" the numbers count turns. In "P.1, P.2, P.1" they identify speakers."""
    matches = {label.name: match for label in labels if (match := _NUMBERED_NAME.fullmatch(label.name))}
    stems = {name: match[1] or match[3] for name, match in matches.items()}
    numbers = [int(match[2] or match[4]) for label in labels if (match := matches.get(label.name))]
    decrease_count = sum(second < first for first, second in pairwise(numbers))
    if len(set(stems.values())) < 2 or decrease_count > len(numbers) / 10:
        return labels
    return [label._replace(name=stems.get(label.name, label.name)) for label in labels]


def _merge_qualified_names(labels: Sequence[Label]) -> list[Label]:
    """Where "Anna" is a label too, "Anna (laughing)" is the same speaker. So are "AB" and "Anna Berg (AB)"."""
    counts = Counter(label.name for label in labels)
    aliases = {}
    for name, count in counts.items():
        if (bare_name := remove_qualifier(name)) == name:
            continue
        qualifier = name.removeprefix(bare_name).strip(" ()[]")
        if count == 1 and qualifier in counts and bare_name not in counts:
            aliases[name] = qualifier
        elif bare_name in counts and not name[-2].isdigit():
            aliases[name] = bare_name
    return [label._replace(name=aliases[label.name]) if label.name in aliases else label for label in labels]
