"""Decide whether the lines of one shape are a dialogue's labels. "Note: …" has the shape, but speakers take turns."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cached_property
from itertools import pairwise, takewhile

from metaverb.io.transcripts import names
from metaverb.io.transcripts.labels import Convention, Label
from metaverb.io.transcripts.layout import SENTENCE_END_CHARACTERS, TIMESTAMP_CHARACTER, Layout

_PARAGRAPH_START = re.compile(r"\n(?:(?<=[.?!\"”]\n)|(?<=[.?!\"”] \n)|[ \t]*+\n)\s*+")
_CONVERSATION = re.compile(r"\?|\b(?:I|[Ww]e|[Yy]our?|[Mm]y|me|us|[Oo]ur|[Yy]es|[Yy]eah|[Oo]k(?:ay)?|[Tt]hanks)\b")
_QUESTION = re.compile(r"\?\Z")
_QUESTION_OR_REPLY = re.compile(r"\?\Z|\A(?:Yes|Yeah|No|Oh|Well|Okay|OK|Thanks|Thank you)[,.!]")
_SAMPLE_SIZE = 200
_MIN_EXCHANGE_SHARE = 0.15
_MIN_CONVERSATION_SHARE = 0.4
# The minimum share of paragraphs with a label, from the strongest other evidence to the weakest.
_ROLE_COVERAGE, _NAME_COVERAGE, _WORD_COVERAGE, _FULL_COVERAGE = 0.03, 0.15, 0.5, 0.9


class Evidence:
    """The lines of a text that fit one convention, and what recurs in them.

    Args:
        layout: The text.
        convention: The convention.
        candidates: The line starts that have its shape.
        known_keys: The speakers of earlier parts of the same text.
    """

    def __init__(
        self, layout: Layout, convention: Convention, candidates: Sequence[Label], known_keys: Set[str]
    ) -> None:
        self.convention = convention
        self.candidates = candidates
        self._layout = layout
        candidates = [label for label in candidates if _is_plausible(label, convention)]
        # <DIV> is markup where the text has </DIV>.
        if tags := {tag for tag in layout.closing_tags if not names.is_role(tag)}:
            candidates = [label for label in candidates if label.name.lstrip("/") not in tags]
        field_keys = _find_field_keys(candidates) - known_keys
        cast = [] if known_keys else self._find_cast(label for label in candidates if label.key not in field_keys)
        self._fields = cast + [label for label in candidates if label.key in field_keys]
        self._labels = [label for label in candidates if label.key not in field_keys][len(cast) :]
        counts = Counter(label.key for label in self._labels)
        self.recurring_labels = [label for label in self._labels if counts[label.key] > 1 or label.key in known_keys]
        self.recurring_keys = {label.key for label in self.recurring_labels}
        timed_count = sum(label.timestamp is not None for label in self.recurring_labels or self._labels)
        self._is_timed = timed_count >= 0.8 * len(self.recurring_labels or self._labels) > 0

    @property
    def weight(self) -> float:
        """How much of the text the convention explains, to choose between two that fit."""
        return (len(self.recurring_labels) + 1) * (1 if self.convention.is_distinctive or self._is_timed else 0.5)

    @cached_property
    def labels(self) -> list[Label]:
        """The labels, if the text is a dialogue. One with an empty name is a field, which ends the turn before it."""
        speakers = [label for label in self._labels if self._is_speaker(label)]
        fields = [
            label._replace(end=label.start, name="", timestamp=None)
            for label in (self._fields if self.convention.name == "colon" and not self._is_timed else ())
            if label.name[0].isupper() and not self._is_lower_case(label)
        ]
        return sorted(speakers + fields)

    @property
    def clear_labels(self) -> list[Label]:
        """The labels that name a speaker even in a dialogue that follows another convention."""
        return [
            label
            for label in self._labels
            if names.is_capitalized(label.name)
            and (label.key in self.recurring_keys or label.name.isupper() or names.is_role(label.name))
        ]

    @property
    def doubtful_names(self) -> list[str]:
        """The names of labels that take turns throughout the text, and are headings only by their words."""
        label_names = list(dict.fromkeys(label.name for label in self.recurring_labels))
        if len(label_names) < 2 or any(map(names.is_abstract, label_names)) or not self._are_headings(label_names):
            return []
        paragraph_count = len(self._labels) + sum(self._unlabelled_counts)
        is_frequent = len(self.recurring_labels) >= _WORD_COVERAGE * paragraph_count
        return label_names if is_frequent and self._conversation_share >= _MIN_CONVERSATION_SHARE else []

    def is_dialogue(self, is_speech: bool) -> bool:
        """Return whether the labels are those of speakers, and not headings, fields or the topics of headlines.

        Args:
            is_speech: The text is known to be speech, as that of subtitles is.
        """
        labels, recurring_count = self._labels, len(self.recurring_labels)
        if is_speech and recurring_count > len(labels) / 2:
            return True
        role_count = sum(names.is_role(label.name) for label in labels)
        # Headings that occur once are the rule in prose, and the exception in a dialogue.
        if not labels or (
            not self.convention.is_distinctive and max(recurring_count, 2 * role_count) < len(labels) / 2
        ):
            return False
        min_coverage = self._get_min_coverage(role_count)
        if min_coverage is None:
            return False
        preamble_count, *gaps = self._unlabelled_counts
        coverage = len(labels) / (len(labels) + preamble_count + sum(gaps))
        # A few very long turns do not outweigh a text that opens as a dialogue.
        has_many_long_turns = not role_count and _compute_share(map(bool, gaps)) >= 0.5
        if coverage < min_coverage and (min_coverage > _WORD_COVERAGE or preamble_count or has_many_long_turns):
            return False
        # Where only the questions have labels, the answers would go to whoever asked.
        return coverage >= _FULL_COVERAGE or self._is_timed or self._has_alternating_speakers()

    def _find_cast(self, labels: Iterable[Label]) -> list[Label]:
        """Return the first `labels` if they say who has each role: "Interviewer: Jo King", "R: Respondent"."""

        def is_cast_entry(label: Label) -> bool:
            value = self._get_rest_of_line(label)
            if label.timestamp or label.is_whole_line or _is_sentence(value) or not names.is_capitalized(value):
                return False
            is_name = not names.is_clause(value) and (" " in value or not names.is_common_name(value))
            return names.is_role(value) or (is_name and names.is_role(label.name))

        return list(takewhile(is_cast_entry, labels)) if self.convention.name == "colon" else []

    def _get_rest_of_line(self, label: Label) -> str:
        return self._layout.text[label.end : self._layout.text.find("\n", label.end)].rstrip()

    def _has_alternating_speakers(self) -> bool:
        keys = [label.key for label in self.labels if label.name]
        change_count = sum(first != second for first, second in pairwise(keys))
        return change_count > 0 and change_count >= min(len(keys) - 1, max(2, len(keys) / 10))

    def _get_min_coverage(self, role_count: int) -> float | None:
        labels, recurring_labels = self._labels, self.recurring_labels
        speaker_names = {label.key: label.name for label in recurring_labels or labels}.values()
        is_single_speaker = len({label.key for label in labels}) == 1
        is_recurring = len(recurring_labels) >= len(labels) / 2
        if self._is_timed and self.convention.is_distinctive and self._is_recording(is_recurring):
            return _NAME_COVERAGE if is_single_speaker or not is_recurring else _ROLE_COVERAGE
        if is_single_speaker:
            is_person = role_count or (len(labels) > 1 and not names.is_common_name(labels[0].name))
            is_marked = self._is_timed or (self.convention.is_distinctive and self._is_speech)
            return _FULL_COVERAGE if is_person and is_marked else None
        if self._are_headings(speaker_names):
            return None
        # The items of an outline and the options of a quiz have this shape too.
        if self.convention.name == "first word":
            is_interview = len(self.recurring_keys) > 1 and self._is_frequent(_QUESTION, min_count=2)
            return _WORD_COVERAGE if is_interview and self._is_speech else None
        if role_count >= len(labels) / 4:
            return _ROLE_COVERAGE if role_count > 1 and is_recurring else _NAME_COVERAGE
        if not self._is_speech or (not self.convention.is_distinctive and len(self.recurring_keys) < 2):
            return None
        # The datelines of news have a dash too.
        if self.convention.name == "dash" and not self._conversation_share:
            return None
        is_conversation = self._conversation_share >= _MIN_CONVERSATION_SHARE
        if not is_recurring:
            if self.convention.needs_timestamps:
                return None
            # The definitions of a glossary begin in lower case.
            is_exchange = len(labels) <= 3 and not self._has_lower_case_speech
            is_plausible = is_exchange or is_conversation or all(map(names.is_identifier, speaker_names))
            return 1.0 if is_plausible and not all(map(names.is_common_name, speaker_names)) else None
        # The options of a quiz and the parameters in a manual recur too.
        has_many_names = sum(not names.is_identifier(name) for name in speaker_names) > 8
        if (has_many_names or {"a", "b", "c"} <= self.recurring_keys) and not is_conversation:
            return None
        if all(map(names.is_common_name, speaker_names)):
            return _WORD_COVERAGE if is_conversation else _FULL_COVERAGE
        if is_conversation:
            return _NAME_COVERAGE
        return _WORD_COVERAGE if self._conversation_share or len(self.recurring_keys) > 1 else _FULL_COVERAGE

    def _are_headings(self, label_names: Collection[str]) -> bool:
        """Labels of dictionary words are headings, unless they may be people or ask each other questions."""
        if not all(map(names.is_common_name, label_names)):
            return False
        abstract_names = set(filter(names.is_abstract, label_names))
        if abstract_names and all(name in abstract_names or names.is_plural(name) for name in label_names):
            return True
        is_exchange = self._is_frequent(_QUESTION_OR_REPLY) or any(map(names.is_role, label_names))
        return not (is_exchange or names.may_be_people(label_names))

    def _is_frequent(self, pattern: re.Pattern[str], min_count: int = 1) -> bool:
        """Whether `pattern` recurs in the first paragraphs of turns. Later ones may be unlabelled questions."""
        paragraphs = (_PARAGRAPH_START.split(text, 1)[0].rstrip() for text in self._samples)
        match_count = sum(bool(pattern.search(text)) for text in paragraphs)
        return match_count >= max(min_count, _MIN_EXCHANGE_SHARE * len(self._samples))

    def _is_recording(self, is_recurring: bool) -> bool:
        timestamp = next(label.timestamp for label in self._labels if label.timestamp)
        # A recording starts at zero, unlike "John 3:16". A list of chapters has times too, but nothing after them.
        starts_at_zero = timestamp.value.startswith("0") and _compute_share(map(bool, self._samples)) > 0.5
        if is_recurring:
            return timestamp.has_date or starts_at_zero or self._is_speech
        return timestamp.has_date or (starts_at_zero and all(names.is_capitalized(item.name) for item in self._labels))

    @cached_property
    def _samples(self) -> list[str]:
        """The beginnings of the first turns."""
        labels = self._labels[:_SAMPLE_SIZE]
        ends = [*(label.start for label in labels[1:]), len(self._layout.text)]
        texts = (self._layout.text[label.end : end] for label, end in zip(labels, ends, strict=True))
        return [text[:1000].strip(" \t\n\x01") for text in texts]

    @cached_property
    def _conversation_share(self) -> float:
        return _compute_share(bool(_CONVERSATION.search(text, 0, 200)) for text in self._samples)

    @property
    def _is_speech(self) -> bool:
        """Headlines and the values of fields are capitalized, have no full stop, and address nobody."""
        sentence_share = _compute_share(
            text[-1:] in ".?!…" or ". " in text or (text[0].islower() and " " in text) for text in self._samples
        )
        return sentence_share >= 0.5 or self._conversation_share >= 0.3

    @cached_property
    def _unlabelled_counts(self) -> list[int]:
        """The number of paragraphs without a label before the first label, and then in each turn."""
        text = self._layout.text
        starts = [match.end() for match in _PARAGRAPH_START.finditer(text)]
        starts = [start for start in starts if text[start : start + 1] not in ("", TIMESTAMP_CHARACTER)]
        # A title and the fields of a header are no paragraphs.
        counts = [len(re.findall(r"[a-z][.?!][\"”]? ?\n", text[: self._labels[0].start]))]
        for label, end in zip(self._labels, [*(label.start for label in self._labels[1:]), len(text)], strict=True):
            counts.append(max(bisect_left(starts, end) - bisect_left(starts, label.end + 1), 0))
        return counts

    @cached_property
    def _has_lower_case_speech(self) -> bool:
        return any(map(self._is_lower_case, self.recurring_labels or self._labels))

    @cached_property
    def _has_capitalized_names(self) -> bool:
        return _compute_share(label.name[0].isupper() for label in self.recurring_labels) > 0.6

    @cached_property
    def _has_long_turns(self) -> bool:
        return any(self._unlabelled_counts[1:])

    def _is_lower_case(self, label: Label) -> bool:
        return self._layout.text[label.end : label.end + 1].islower()

    def _continues_sentence(self, label: Label) -> bool:
        offset = self._layout.find_previous_character(label.start)
        is_adjacent = self._layout.text.count("\n", offset, label.start) == 1
        return offset > 0 and is_adjacent and self._layout.text[offset] not in SENTENCE_END_CHARACTERS

    def _is_speaker(self, label: Label) -> bool:
        name = label.name
        if label.key in self.recurring_keys:
            if not name[0].islower() or not names.is_common_name(name):
                return True
            # A wrapped line may begin with "reasons:".
            is_wrapped = self._has_capitalized_names and self._continues_sentence(label)
            return self.convention.name != "line" and not is_wrapped
        if self._is_header(label):
            return False
        if names.is_role(name) or names.is_identifier(name):
            return True
        if self._is_timed and self.convention.is_distinctive:
            return label.timestamp is not None
        if self._is_timed and not label.timestamp:
            return False
        if self._is_lower_case(label) and not self._has_lower_case_speech:
            is_name = names.is_capitalized(name) and not (self._has_long_turns and names.is_common_name(name))
            return is_name and not self._continues_sentence(label)
        if names.is_capitalized(name):
            return True
        is_set_off = self._has_lower_case_speech or not self._continues_sentence(label)
        # Within a long turn, a paragraph may open with "Three good reasons for it:".
        is_phrase = self._has_long_turns and (len(name.split()) > 3 or label.is_whole_line or name[0].islower())
        return self.convention.is_distinctive and is_set_off and not is_phrase

    def _is_header(self, label: Label) -> bool:
        """Above the dialogue, "Site: North ward" is a field by any name."""
        if label.timestamp or not self.recurring_labels or label.start > self.recurring_labels[0].start:
            return False
        value = self._get_rest_of_line(label)
        is_cast_entry = names.is_capitalized(value) or self.convention.name == "column"
        is_field = is_cast_entry if names.is_role(label.name) else names.is_common_name(label.name)
        return is_field and not _is_sentence(value) and len(value) < 60 and not label.is_whole_line


def _compute_share(conditions: Iterable[bool]) -> float:
    values = list(conditions)
    return sum(values) / len(values)


def _is_sentence(text: str) -> bool:
    return text.endswith(tuple(".?!")) or _CONVERSATION.search(text) is not None


def _is_plausible(label: Label, convention: Convention) -> bool:
    # A messenger's labels hold any name. Its notices quote a group's title, which may have a colon.
    if _has_date(label):
        return label.name.count('"') % 2 == 0 and label.name.count("“") == label.name.count("”")
    if convention.name == "bracket":
        return not names.is_clause(label.name) and not _is_description(label)
    # With no colon to end it, a name is easily confused with a short line of speech or verse.
    is_delimited = convention.name == "colon" or (label.timestamp and " " not in label.name)
    return (is_delimited or names.count_lower_case_words(label.name) < 2) and not names.is_clause(label.name)


def _find_field_keys(labels: Sequence[Label]) -> set[str]:
    """The name of a field may be that of a speaker, such as "Price", who takes turns with another."""
    counts = Counter(label.name for label in labels if not _has_date(label))
    fields = {name for name in counts if names.is_field(name)}
    frequent = {name for name, count in counts.items() if count >= max(2, len(labels) / 4)}
    if frequent & fields and any(names.is_role(name) or not names.is_common_name(name) for name in frequent - fields):
        fields -= frequent
    return {name.casefold() for name in fields}


def _is_description(label: Label) -> bool:
    """Brackets also hold what a transcriber hears: "[phone rings]"."""
    name = label.name
    if label.timestamp and not label.is_whole_line:
        return False
    is_plain = not names.is_capitalized(name) or (label.is_whole_line and not label.timestamp and name.isupper())
    return is_plain and not names.is_role(name) and not names.is_identifier(name) and names.is_common_name(name)


def _has_date(label: Label) -> bool:
    return label.timestamp is not None and label.timestamp.has_date
