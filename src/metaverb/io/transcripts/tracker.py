"""Split a text into turns by the label convention that it follows."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from metaverb.io.cleaning import mask_spans
from metaverb.io.transcripts.evidence import Evidence
from metaverb.io.transcripts.labels import CONVENTIONS, MISTYPED_COLON, Convention, Label, find_labels, merge_labels
from metaverb.io.transcripts.layout import SENTENCE_END_CHARACTERS, Layout, Timestamp
from metaverb.io.transcripts.names import remove_qualifier
from metaverb.io.transcripts.notices import find_notices
from metaverb.units import Span

_CONTINUATION = re.compile(r"[\s\x01]{0,100}+(?=[a-z]|I\b)")
_SEPARATOR = re.compile(r"[ ]*+(?:[:|–-](?=\s))?")


class Turn(NamedTuple):
    """What one speaker says at a time. It ends where the next turn starts."""

    start: int
    speaker: str | None
    time: str | None = None


class Transcript(NamedTuple):
    """A text, analyzed. Prose has one turn with no speaker."""

    # The text, with spaces for its labels, timestamps and line numbers.
    masked_text: str
    turns: Sequence[Turn]
    # The timestamps that are in no turn's label, each with its offset.
    times: Sequence[tuple[int, str]] = ()


class SpeakerTracker:
    """Follows the speakers through one text, which may come in consecutive parts.

    Args:
        speakers: The names in the labels. None detects them, and an empty sequence turns labels off.
        is_subtitles: The text is the lines of subtitles. It is speech, and its labels have a colon or brackets.
    """

    def __init__(self, speakers: Sequence[str] | None = None, is_subtitles: bool = False) -> None:
        self._stated_keys = None if speakers is None else {" ".join(name.split()).casefold() for name in speakers}
        self._is_subtitles = is_subtitles
        self._conventions = [item for item in CONVENTIONS if not is_subtitles or item.name in ("colon", "bracket")]
        self.convention: Convention | None = None
        # Labels of the last part that were read as headings, but may be speakers.
        self.doubtful_names: list[str] = []
        # The first spelling of each speaker's name, by key.
        self._names: dict[str, str] = {}
        self._turn = Turn(0, None)

    def parse_text(self, text: str) -> Transcript:
        """Find the turns of `text`, the next part. What precedes its first label continues the last turn."""
        # The line feeds let every pattern begin with a literal, which is fast. They shift each offset by 1.
        text = f"\n{text}\n"
        layout = Layout(text)
        labels = self._find_labels(layout)
        turns, spans = [self._turn._replace(start=0)], [*layout.line_numbers]
        times: list[tuple[int, str]] = []
        for label in labels:
            timestamp = label.timestamp
            # A recognizer labels each segment, even in the middle of a sentence.
            is_segment = not timestamp.has_date if timestamp else text[label.start] in "[("
            span = _widen_within_sentence(layout, label.start, label.end) if is_segment else None
            speaker = self._names.setdefault(label.key, label.name) if label.name else None
            if not span or speaker != turns[-1].speaker:
                span = label.start, label.end
                turns.append(Turn(label.start - 1, speaker, timestamp.value if timestamp else None))
            spans.append(span)
        timestamps = _select_timestamps(layout, labels)
        for timestamp in timestamps:
            separator = _SEPARATOR.match(layout.text, timestamp.end) if timestamp.opens_line else None
            span = timestamp.start, separator.end() if separator else timestamp.end
            spans.append((timestamp.opens_line and _widen_within_sentence(layout, *span)) or span)
            if timestamp.opens_line or layout.text[timestamp.start - 2] == ":":
                times.append((timestamp.start - 1, timestamp.value))
        if self._names or timestamps:
            spans += find_notices(text, layout, labels)
        self._turn = turns[-1]
        return Transcript(mask_spans(text, sorted(spans))[1:-1], turns, times)

    def _find_labels(self, layout: Layout) -> list[Label]:
        if self._stated_keys == set():
            return []
        candidates: dict[Convention, list[Label]] = {}
        for convention in self._conventions:
            candidates[convention] = find_labels(layout, convention)
            # With a colon on every line, no other convention can fit.
            if convention.name == "colon" and len(candidates[convention]) == layout.line_count:
                break
        evidence = [
            Evidence(layout, convention, labels, self._names.keys())
            for convention, labels in candidates.items()
            if labels
        ]
        evidence.sort(key=attrgetter("weight"), reverse=True)
        if self.convention:
            best = next((item for item in evidence if item.convention == self.convention), None)
        else:
            best = next((item for item in evidence if item.is_dialogue(self._is_subtitles)), None)
        labels = best.labels if best else []
        self.convention = best.convention if best else self.convention
        if self._stated_keys:
            labels = self._select_stated_labels(list(candidates.values()), best)
        elif self.convention:
            labels = self._add_other_conventions(layout, labels, [item for item in evidence if item is not best])
        else:
            self.doubtful_names = next(filter(None, (item.doubtful_names for item in evidence)), [])
        return labels

    def _add_other_conventions(self, layout: Layout, labels: list[Label], evidence: Sequence[Evidence]) -> list[Label]:
        """A typist may slip into another convention."""
        keys = self._names.keys() | {label.key for label in labels}
        for item in evidence:
            convention = item.convention
            if convention.name == "colon":
                keys |= {label.key for label in item.clear_labels}
            if convention.is_distinctive or convention.needs_timestamps:
                labels = merge_labels(labels, [label for label in item.candidates if label.key in keys])
        return merge_labels(labels, [label for label in find_labels(layout, MISTYPED_COLON) if label.key in keys])

    def _select_stated_labels(self, candidates: Sequence[Sequence[Label]], best: Evidence | None) -> list[Label]:
        stated_keys = self._stated_keys or set()
        selections = [
            [label for label in labels if label.key in stated_keys or remove_qualifier(label.key) in stated_keys]
            for labels in candidates
        ]
        labels: list[Label] = []
        for selection in sorted(selections, key=len, reverse=True):
            labels = merge_labels(labels, selection)
        # The speech of someone who was not stated is not the previous speaker's.
        return merge_labels(labels, [label._replace(name="") for label in (best.recurring_labels if best else ())])


def _select_timestamps(layout: Layout, labels: Sequence[Label]) -> list[Timestamp]:
    """The timestamps outside labels that are no words."""
    timestamps = set(layout.select_markup_timestamps(is_transcript=bool(labels)))
    # "Anna: 10:30 was too late" is speech, unless most turns begin so.
    following = [layout.timestamps[label.end] for label in labels if label.end in layout.timestamps]
    if len(following) > len(labels) / 2:
        timestamps.update(following)
    return sorted(timestamps.difference(label.timestamp for label in labels))


def _widen_within_sentence(layout: Layout, start: int, end: int) -> Span | None:
    """If a sentence continues across the span, return it with the line breaks around it, which would end one."""
    if not (continuation := _CONTINUATION.match(layout.text, end)):
        return None
    previous = layout.find_previous_character(start)
    if not previous or layout.text[previous] in SENTENCE_END_CHARACTERS:
        return None
    return previous + 1, continuation.end()
