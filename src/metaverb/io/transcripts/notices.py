"""Text that a tool writes into a transcript, and nobody said."""

import re
from collections.abc import Iterator, Sequence

from metaverb.io.transcripts.labels import Label
from metaverb.io.transcripts.layout import Layout
from metaverb.units import Span

_NOTICE_LINE = re.compile(
    r"""\n[ ]*+ (?: (?P<name>[A-Z][^\n\t:]{1,60})[ ]
                    (?:(?:started|stopped)[ ]transcription|(?:joined|left)[ ]the[ ]meeting)
                  | Transcribed[ ]by[ ]https://otter\.ai
                  | This[ ]editable[ ]transcript[ ]was[ ]computer[ ]generated[^\n]*
                  | Meeting[ ]ended[ ]after[ ]\x01[^\n]*
                ) (?=[ ]*+\n)""",
    re.VERBOSE,
)
_NOTICE_HINT = re.compile(r" transcription| the meeting|Meeting ended|editable transcript|otter\.ai")
# A transcriber's or a recognizer's remark on a line of its own, and the keywords above Otter's transcripts.
_REMARK = re.compile(
    r"""\n[ ]*+ (?: \[[^\n\[\]]{1,60}\] | (?i:\(?end[ ]of[ ](?:interview|recording|transcript|tape|audio)[.)]?)
                  | SUMMARY[ ]KEYWORDS\s++[^\n]*+\s++SPEAKERS\s++[^\n\x01]*+
                ) (?=[ ]*+\n)""",
    re.VERBOSE,
)
_MESSAGE_PLACEHOLDER = re.compile(
    r"""(?: <[^\W\d_][^\n<>]{1,200}> | \S{1,200}[ ]\(file[ ]attached\) | null
          | (?:image|video|audio|sticker|GIF|document|Contact[ ]card)[ ]omitted | Missed[ ](?:voice|video)[ ]call
          | (?:This[ ]message[ ]was[ ]deleted|You[ ]deleted[ ]this[ ]message)\.? ) (?=[ ]*+\n)""",
    re.VERBOSE,
)
# The length of a pause in seconds, in conversation analysis.
_PAUSE = re.compile(r"\(\d?\.\d\)")
_EDIT_NOTICE = re.compile(r"<This message was edited>")
_INITIALS = re.compile(r"\n(\w\w)\s*\n\Z")
_CLOSING_TAG = re.compile(r"</[^\n<>]{1,60}>")
_TRAILING_CELLS = re.compile(r"[^\t\n]*+(\t[^\n]*)")
_REST_OF_LINE = re.compile(r"[^\n]*")


def find_notices(text: str, layout: Layout, labels: Sequence[Label]) -> Iterator[Span]:
    """Yield the spans of a transcript's notices, remarks, closing tags, placeholders and table cells with no speech.

    Args:
        text: The transcript.
        layout: Its layout.
        labels: Its speaker labels.
    """
    if _NOTICE_HINT.search(layout.text):
        speakers = {label.name for label in labels}
        for match in _NOTICE_LINE.finditer(layout.text):
            # "He left the meeting" may be speech.
            if not match[0].endswith("meeting") or match["name"] in speakers:
                yield match.start() + 1, match.end()
    yield from ((match.start() + 1, match.end()) for match in _REMARK.finditer(layout.text))
    yield from _find_table_cells(layout, labels)
    if "</" in layout.text:
        tags = {f"</{label.name}>" for label in labels}
        yield from (match.span() for match in _CLOSING_TAG.finditer(layout.text) if match[0] in tags)
    # Text that is copied from Teams has the initials of each speaker's avatar.
    for label in labels if layout.timestamps else ():
        initials = "".join(word[0] for word in label.name.upper().split())
        avatar = _INITIALS.search(layout.text, max(label.start - 8, 0), label.start)
        if avatar and avatar[1] == initials[:1] + initials[-1:]:
            yield avatar.span(1)
    yield from (match.span() for match in _PAUSE.finditer(layout.text))
    messages = [(label, label.timestamp) for label in labels if label.timestamp and label.timestamp.has_date]
    if not messages:
        return
    yield from (match.span() for match in _EDIT_NOTICE.finditer(layout.text))
    for label, _ in messages:
        # WhatsApp on iOS begins its own text with a left-to-right mark, in every language.
        pattern = _REST_OF_LINE if text[label.end - 1] == "\u200e" and not label.is_whole_line else _MESSAGE_PLACEHOLDER
        if placeholder := pattern.match(layout.text, label.end):
            yield placeholder.span()
    # On Android, it has a date and no sender.
    sent_times = {timestamp for _, timestamp in messages}
    for timestamp in layout.timestamps.values():
        if timestamp.has_date and timestamp.opens_line and timestamp not in sent_times:
            yield timestamp.start, layout.text.find("\n", timestamp.end)


def _find_table_cells(layout: Layout, labels: Sequence[Label]) -> Iterator[Span]:
    """Yield a table's header, and the cells that follow the speech in each row: a speaker, or a researcher's codes."""
    if not (header := layout.table_header):
        return
    yield header.start() + 1, header.end()
    # After an unknown column, the first cell that follows a label may not be the speech.
    for label in labels if header["trailing"] and not header["unknown"] else ():
        if label.start > header.end() and (row := _TRAILING_CELLS.match(layout.text, label.end)):
            yield row.span(1)
