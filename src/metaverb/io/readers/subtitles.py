"""SRT and WebVTT: cues are joined into turns, so that a sentence may run over several."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from metaverb.document import DocumentChunk
from metaverb.io.readers.turns import Segment, format_time, read_segments
from metaverb.io.source import Source
from metaverb.io.transcripts.tracker import SpeakerTracker

# Tools depart from both specifications: they omit zeros, hours and blank lines. So only timing lines delimit cues.
_TIMING = re.compile(
    r"\n[ \t]*+(?:(\d{1,4}):)?(\d{1,4}):(\d\d?)(?:[.,:](\d{1,3})\d*)?[ \t]*+--?>[ \t]*+\d+:\d[^\n]*",
)
_OTHER_BLOCK = re.compile(r"\n[ \t]*+\n(?:NOTE|STYLE|REGION|WEBVTT)\b[^\n]*(?:\n[ \t]*+\S[^\n]*)*")
# Webex names the speaker in the cue's identifier.
_NAMED_IDENTIFIER = re.compile(r'\d+ "([^"]+)" \(\d+\)')
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]([^<>]*+)>")
# Tags, and the overrides of SubStation Alpha that SRT files borrow: "{\an8}".
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>\n]*>|\{\\[^{}\n]*\}")
_DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c"
# How subtitles show that someone else speaks, without saying who.
_SPEAKER_CHANGE = re.compile(r"(?:[-–‐](?![-\d])|>>+)\s*")
_SOUND_DESCRIPTION = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$|\([A-Z ,'’-]{5,}\)|[♪♫]")
_DESCRIPTION_LINE_BREAK = re.compile(r"(?m)(\[[^\[\]\n]*|^\([^()\n]*)\n(?=[^\[\]()\n]*[\])])")

type _Cue = list[Segment]


def read_subtitles(source: Source) -> Iterator[DocumentChunk]:
    """Read a SubRip or WebVTT file.

    Raises:
        MetaverbError: The file has text, but no cue.
    """
    cues = _remove_rolling_lines(list(_parse_cues(source)))
    lines = [line for cue in cues for line in cue]
    if not any(line.speaker for line in lines):
        lines = _assign_labelled_speakers(source, lines, len(cues))
    spoken = (line._replace(text=_SOUND_DESCRIPTION.sub("", line.text).strip()) for line in lines)
    return read_segments(source, (line for line in spoken if line.text))


def _parse_cues(source: Source) -> Iterator[_Cue]:
    text = "\n" + source.text.replace("\r\n", "\n").replace("\r", "\n")
    timings = list(_TIMING.finditer(text))
    is_vtt = text.lstrip().startswith("WEBVTT")
    if not timings and text.strip() and not is_vtt:
        cause = "not a subtitle file: no line gives a time range such as 00:00:01.000 --> 00:00:03.000"
        raise source.create_error(cause, "To read it as plain text, pass --input-format txt")
    # Whisper's --highlight_words repeats a cue once for each of its words, with that word underlined.
    has_highlights = text.count("<u>") >= len(timings) / 3
    previous_words: list[tuple[str, str | None]] = []
    for timing, next_timing in pairwise([*timings, None]):
        assert timing is not None
        payload = text[timing.end() : next_timing.start() if next_timing else None]
        rest, _, last_line = payload.rpartition("\n")
        follows_blank_line = bool(rest.strip()) and not rest.rpartition("\n")[2].strip()
        if next_timing and (last_line.strip().isdigit() or follows_blank_line):  # the next cue's identifier
            payload = rest
        hours, minutes, seconds, fraction = timing.groups("0")
        time = format_time(((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0")))
        identifier = _NAMED_IDENTIFIER.match(text, text.rfind("\n", 0, timing.start()) + 1, timing.start())
        payload = _OTHER_BLOCK.sub("", payload) if is_vtt else payload
        cue = list(_parse_lines(payload, time, identifier[1] if identifier else None))
        words = [(line.text, line.speaker) for line in cue]
        if not (has_highlights and words == previous_words):
            yield cue
        previous_words = words


def _parse_lines(payload: str, time: str, cue_speaker: str | None) -> Iterator[Segment]:
    parts = _VOICE.split(payload)
    for voice, text in zip([cue_speaker, *parts[1::2]], parts[::2], strict=True):
        speaker = " ".join(html.unescape(voice).split()) or None if voice else None
        text = html.unescape(_MARKUP.sub("", text.replace("<br>", "\n")))
        for line in (_DESCRIPTION_LINE_BREAK.sub(r"\1 ", text) if "[" in text or "(" in text else text).split("\n"):
            line = line.strip().strip(_DIRECTION_MARKS).strip()
            change = _SPEAKER_CHANGE.match(line)
            if line := line[change.end() :] if change else line:
                yield Segment(line, speaker, time, opens_turn=bool(change))


def _remove_rolling_lines(cues: Sequence[_Cue]) -> list[_Cue]:
    """In rolling captions, each cue repeats the last lines of the one before, above the new line."""
    cues = [cue for cue in cues if cue]
    texts = [[line.text for line in cue] for cue in cues]
    overlaps = [
        next((count for count in (4, 3, 2, 1) if count <= len(current) and previous[-count:] == current[:count]), 0)
        for previous, current in pairwise([[], *texts])
    ]
    # Elsewhere a repeated line was said twice.
    scroll_count = sum(0 < overlap < len(cue) for overlap, cue in zip(overlaps, cues, strict=True))
    if scroll_count < len(cues) / 5:
        return cues
    return [cue[overlap:] for overlap, cue in zip(overlaps, cues, strict=True)]


def _assign_labelled_speakers(source: Source, lines: list[Segment], cue_count: int) -> list[Segment]:
    """For files that write "Anna: …" or "[Anna] …" in the text of a cue."""
    tracker = SpeakerTracker(source.options.speakers, is_subtitles=True)
    masked_text, turns, _ = tracker.parse_text("\n".join(line.text for line in lines))
    labelled_lines, start, speaker = [], 0, None
    turn_starts = [turn.start for turn in turns]
    for line in lines:
        end = start + len(line.text)
        turn = turns[bisect_right(turn_starts, start) - 1]
        text = masked_text[start:end].strip()
        is_labelled = text != line.text and not line.text.startswith(text or "\n")
        is_labelled = is_labelled and not _SOUND_DESCRIPTION.fullmatch(line.text)
        speaker = turn.speaker if is_labelled or turn.start == start else None if line.opens_turn else speaker
        labelled_lines.append(Segment(text, speaker, line.time, line.opens_turn))
        start = end + 1
    # Subtitles for the deaf name a speaker in brackets only while off screen, and do not say when that ends.
    bracket_count = sum(line.text.startswith(("[", "(")) for line in lines)
    has_identifiers = any(turn.speaker[-1].isdigit() for turn in turns if turn.speaker)
    is_sparse = tracker.convention and tracker.convention.name == "bracket" and bracket_count < 0.8 * cue_count
    return lines if is_sparse and not has_identifiers and not source.options.speakers else labelled_lines
