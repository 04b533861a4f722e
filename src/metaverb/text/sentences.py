"""Split text into sentences. sentencex finds the full stops; layout and quotations are handled here."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from metaverb.document import Sentence
from metaverb.text.chunking import chunk_text
from metaverb.text.words import find_word_spans
from metaverb.units import Span

_LINE = re.compile(r"([^\r\n\x0b\x0c\x85\u2028\u2029]*)(\r\n|.|\Z)", re.DOTALL)
# sentencex never splits inside a quotation, so quotation marks are masked, as are line endings, control characters
# and lone surrogates. Each becomes one space, which preserves offsets. An apostrophe within a word is not masked.
_MASKED_CHARACTER = re.compile(
    r"""["“”„«»‘'’\x00-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ud800-\udfff](?<!\w['’](?=\w))"""
)
_LIST_ITEM = re.compile(r"\s*(?:[*•#]+|[0-9]{1,3}[.)])\s+\W?[A-Z]|- [A-Z]")
_OPENING_MARKS = frozenset("\"'“„«‘([")
# A line ends in a deliberate break if it is narrower than this fraction of its neighbours, or wider than the maximum.
_MIN_WRAPPED_WIDTH_RATIO = 0.6
_MAX_WRAPPED_WIDTH = 130


def split_sentences(text: str, offset: int = 0) -> Iterator[Sentence]:
    """Yield the sentences of a text, with their word spans and no units.

    Args:
        text: The text to split.
        offset: The offset of `text` in its document, which is added to every span.
    """
    for chunk in chunk_text([text]):
        for lines in _split_paragraphs(chunk):
            for block_start, block_end in _split_blocks(chunk, lines) if len(lines) > 1 else lines:
                block = chunk[block_start:block_end]
                for index, spans in enumerate(_find_sentence_spans(block, offset + block_start)):
                    start, end = spans[0][0], spans[-1][1]
                    yield Sentence(chunk[start - offset : end - offset], start, spans, opens_paragraph=index == 0)
        offset += len(chunk)


def _split_paragraphs(text: str) -> Iterator[list[Span]]:
    """Yield the line spans of each run of non-blank lines."""
    lines = []
    for match in _LINE.finditer(text):
        if length := len(match[1].rstrip()):
            lines.append((match.start(), match.start() + length))
        if lines and (not length or match[2] == "\u2029"):
            yield lines
            lines = []


def _split_blocks(text: str, lines: list[Span]) -> Iterator[Span]:
    """Join hard-wrapped lines, and keep headlines and list items apart."""
    line_texts = [text[start:end] for start, end in lines]
    # A column of capitalised lines with no full stop is a list of headlines.
    is_headline_list = all(line[-1].isalnum() and not line.lstrip()[0].islower() for line in line_texts)
    start = lines[0][0]
    for index, (line, next_line) in enumerate(pairwise(line_texts)):
        first_word = next_line.split(maxsplit=1)[0]
        width = max(map(len, line_texts[max(index - 3, 0) : index + 4]))
        has_hard_break = (
            len(line) + len(first_word) < _MIN_WRAPPED_WIDTH_RATIO * width or len(line) > _MAX_WRAPPED_WIDTH
        )
        starts_sentence = first_word.lstrip("\"'“‘(")[:1].isupper() and line[-1] not in ",;-—–("
        if (starts_sentence and (is_headline_list or has_hard_break)) or _LIST_ITEM.match(next_line):
            yield start, lines[index][1]
            start = lines[index + 1][0]
    yield start, lines[-1][1]


def _find_sentence_spans(block: str, offset: int) -> Iterator[tuple[Span, ...]]:
    """Yield the word spans of each sentence of `block`, plus `offset`."""
    spans = tuple(find_word_spans(block, offset=offset))
    first_index = 0
    for boundary in sentencex.get_sentence_boundaries("en", _MASKED_CHARACTER.sub(" ", block))[1:]:
        sentence_text = boundary["text"].lstrip()
        split_index = bisect_left(spans, (offset + boundary["end_index"] - len(sentence_text), 0))
        if not sentence_text or not first_index < split_index < len(spans):
            continue
        # The number of a list item is not a sentence.
        if split_index == 2 and block[spans[0][0] - offset : spans[0][1] - offset].isdigit():
            continue
        # '"Stop!" she said' continues after the quotation.
        if sentence_text[0].islower() and block[spans[split_index - 1][0] - offset] in "\"'”’»":
            continue
        # An opening quotation mark belongs to the adjacent word.
        while (
            split_index > first_index
            and block[spans[split_index - 1][0] - offset] in _OPENING_MARKS
            and spans[split_index - 1][1] == spans[split_index][0]
        ):
            split_index -= 1
        if split_index > first_index:
            yield spans[first_index:split_index]
            first_index = split_index
    if spans:
        yield spans[first_index:]
