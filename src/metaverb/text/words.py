"""Split text into words the way the training corpora do: clitics are separate, hyphenated words are not."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

import regex

from metaverb.units import Span

# `re` is several times faster than `regex`, but has no Unicode properties. So a character with one of these
# properties is first replaced by a representative, and `_WORD` names only that.
_REPRESENTATIVES = [
    (regex.compile(r"\p{M}"), "\u0300"),
    (regex.compile(r"\p{Emoji_Modifier}"), "\U0001f3fb"),
    (regex.compile(r"[\U000e0020-\U000e007f]"), "\U000e007f"),
    (regex.compile(r"\p{Extended_Pictographic}"), "©"),
    (regex.compile(r"[\p{Cf}--[\u00ad\u200c\u200d\u2060]]", regex.VERSION1), "\u200b"),
]
_RARE_CHARACTER = re.compile(r"[^\x00-\xad‘’“”–—\w]")
_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_APOSTROPHE = "['’ʼ´`]"
_INNER = r"(?: [^\W_] | [\u0300\u00ad\u200c\u200d\u2060] )"
_WORD_CHARACTER = r"[\w\u0300\u200c\u200d]"
_CLITIC = rf"(?i: n{_APOSTROPHE}t | {_APOSTROPHE}(?:s|re|ve|ll|d|m) ) (?!{_INNER})"
_WORD = re.compile(
    rf"""
    (?![ ])                                                               # else every branch is tried on each space
    ( [a-zA-Z]++ (?= [.,]?[ ] ) (?<! [nNtT][nNtToO][aAtT] )             # most words, but not "gonna" or "cannot"
    | [,.] (?=[ ]) | \.\.++ | --++
    | (?i: https?:// | www\. ) [^\s<>"“”]* (?: [^\W_] | / )
    | @ (?<! {_WORD_CHARACTER}@ ) {_WORD_CHARACTER}++                     # a user name, as in "@lost_in_rome"
    | {_CLITIC}
    | (?i: (?: gon|wan ) (?=na(?!{_WORD_CHARACTER}))
         | got (?=ta(?!{_WORD_CHARACTER})) | can (?=not(?!{_WORD_CHARACTER})) )
    | [^\W_] (?: [a-mo-zA-MO-Z]++
               | (?!{_CLITIC}) (?: {_INNER} | (?: [-‐‑] | {_APOSTROPHE} ) (?=[^\W_]) | [.,:] (?<=\d.) (?=\d) ) )*+
    | [^\s\x00-\x1f\x7f-\x9f\u00ad\u200b-\u200d\u2060\U000e007f] (?: [\u0300\U0001f3fb\U000e007f] | \u200d© )*+ )
    """,
    re.VERBOSE,
)
PENN_TOKENS = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}]")
_PUNCTUATION_REPLACEMENTS = str.maketrans("‘’ʼ´`“”„«»‐‑–", "'''''\"\"\"\"\"--—")


def find_word_spans(text: str, start: int = 0, end: int | None = None, *, offset: int = 0) -> list[Span]:
    """Return the spans of the words and punctuation marks in `text[start:end]`, as offsets in `text` plus `offset`."""
    text = text[start:end]
    if not text.isascii():
        text = _RARE_CHARACTER.sub(lambda match: _get_representative(match[0]), text)
    # Gaps and words alternate. Summing their lengths needs no match object and no Python code per word.
    boundaries = accumulate(map(len, _WORD.split(mask_color_codes(text))), initial=start + offset)
    next(boundaries)
    return list(zip(boundaries, boundaries, strict=False))


def mask_color_codes(text: str) -> str:
    """Return `text` with a space for each character of an ANSI colour code."""
    return _COLOR_CODE.sub(lambda match: " " * len(match[0]), text) if "\x1b" in text else text


@lru_cache(1 << 12)
def _get_representative(character: str) -> str:
    return next((value for pattern, value in _REPRESENTATIVES if pattern.match(character)), character)


def split_words(text: str) -> list[str]:
    """Return the words and punctuation marks of `text`."""
    return [text[start:end] for start, end in find_word_spans(text)]


def normalize_word(word: str) -> str:
    """Return `word` in NFKC form, with uniform quotation marks and dashes, and no entity or invisible character."""
    if word.isascii() and word.isalnum():
        return word
    word = html.unescape(word) if ";" in word else word
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", word).translate(_PUNCTUATION_REPLACEMENTS))


def compute_deduplication_key(text: str) -> str:
    """Return the case-folded letters and digits of `text`, so that copies match despite spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
