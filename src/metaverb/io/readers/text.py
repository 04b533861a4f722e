"""Plain text, to which every other format of running text is reduced."""

import logging
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, chain
from operator import itemgetter
from typing import Any

from metaverb.document import DocumentChunk, Sentence, chunk_document
from metaverb.errors import format_names
from metaverb.io.cleaning import mask_strip_matches, split_masked_sentences
from metaverb.io.readers.gutenberg import mask_gutenberg_license
from metaverb.io.readers.news import detect_news_format, split_articles
from metaverb.io.source import Source
from metaverb.io.transcripts.tracker import SpeakerTracker, Transcript
from metaverb.text.chunking import chunk_text

logger = logging.getLogger(__name__)

# Speakers are detected in a window of this many text chunks, which holds any ordinary transcript whole.
_CHUNKS_PER_WINDOW = 8


def read_plain(source: Source) -> Iterator[DocumentChunk]:
    """Stream a plain text file. Offsets are into the file's own text."""
    return _read_blocks(source, source.iter_blocks(), (), is_verbatim=True)


def read_extracted_text(source: Source, text: str, page_starts: Sequence[int] = ()) -> Iterator[DocumentChunk]:
    """Read the text of a file with markup as plain text.

    Args:
        source: The file.
        text: Its text, with a blank line between paragraphs and U+2029 between the cells of a table row.
        page_starts: The offset of each page in `text`, if the file has pages.
    """
    return _read_blocks(source, [text], page_starts, is_verbatim=False)


def split_transcript(
    source: Source, transcript: Transcript, offset: int = 0, text: str | None = None
) -> Iterator[Sentence]:
    """Split each turn into sentences, with `speaker` and `time` in their `meta`.

    Args:
        source: The file, whose options give the patterns to strip.
        transcript: The text and its turns.
        offset: The offset of the text in its document.
        text: The text before it was masked, if the sentences are to show that.
    """
    masked_text = mask_strip_matches(transcript.masked_text, source.options)
    text = masked_text if text is None else text
    turns, times = transcript.turns, transcript.times
    for turn, end in zip(turns, [*(turn.start for turn in turns[1:]), len(text)], strict=True):
        meta = {key: value for key, value in (("speaker", turn.speaker), ("time", turn.time)) if value}
        speech = masked_text[turn.start : end].lstrip()
        start = end - len(speech)
        for sentence in split_masked_sentences(text[start:end], speech, offset + start):
            index = bisect_right(times, sentence.start - offset, key=itemgetter(0)) - 1
            if index >= 0 and times[index][0] >= turn.start:
                meta = meta | {"time": times[index][1]}
            yield _replace_meta(sentence, meta) if meta else sentence


def _replace_meta(sentence: Sentence, meta: dict[str, Any]) -> Sentence:
    # Several times faster than `replace`.
    return Sentence(sentence.text, sentence.start, sentence.spans, meta=meta, opens_paragraph=sentence.opens_paragraph)


def _read_blocks(
    source: Source, blocks: Iterable[str], page_starts: Sequence[int], is_verbatim: bool
) -> Iterator[DocumentChunk]:
    def split_windows(windows: Iterable[str], offset: int = 0) -> Iterator[Sentence]:
        tracker = SpeakerTracker(source.options.speakers)
        for window in windows:
            transcript = tracker.parse_text(window)
            for sentence in split_transcript(source, transcript, offset, window if is_verbatim else None):
                page: dict[str, Any] = {"page": bisect_right(page_starts, sentence.start)} if page_starts else {}
                yield _replace_meta(sentence, {**sentence.meta, **page}) if page else sentence
            offset += len(window)
        if tracker.doubtful_names and not tracker.convention:
            message = "%s: %s were read as headings, being dictionary words. If they are speakers, pass --speakers."
            logger.warning(message, source.location, format_names(map(repr, tracker.doubtful_names)))

    windows: Iterator[str] = map("".join, batched(chunk_text(blocks), _CHUNKS_PER_WINDOW, strict=False))
    first_window = next(windows, "")
    windows = chain([first_window], windows)
    if news_format := detect_news_format(first_window):
        for number, article in enumerate(split_articles(source, news_format, windows), 1):
            chunks = chunk_document(f"{source.name}#{number}", split_windows([article.masked_text], article.start))
            yield from (replace(chunk, meta=article.meta) for chunk in chunks)
    else:
        yield from chunk_document(source.name, split_windows(mask_gutenberg_license(windows)))
