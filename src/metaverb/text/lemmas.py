"""Lemmatize words with a packaged table, which `metaverb.lexicon_builder.lemmas` builds.

The table has sorted lines of a word, a UPOS tag and a lemma, separated by tabs. A suffix rule is a line with
SUFFIX_MARKER and a suffix, a tag and the suffix's replacement. Its sources are credited in lemmas.LICENSE.txt.
"""

from functools import lru_cache
from pathlib import Path

from metaverb.text.sorted_table import load_table
from metaverb.text.words import normalize_word

LEMMA_TABLE_PATH = Path(__file__).with_name("lemmas.tsv.zst")
INFLECTED_POS = frozenset({"ADJ", "ADV", "NOUN", "VERB"})
SUFFIX_MARKER = "*"
MAX_SUFFIX_LENGTH = 6

# Longer words, such as URLs, bypass the cache, which bounds its memory.
_MAX_CACHED_WORD_LENGTH = 40
_INFLECTED_AUXILIARIES = frozenset({"be", "do", "get", "have"})
_VERB_CLITICS = {"'s": "be", "'re": "be", "'m": "be", "ai": "be", "'ve": "have", "'d": "have"}
# The parts into which `find_word_spans` splits a contraction, by UPOS tag.
_CONTRACTIONS = {
    "VERB": _VERB_CLITICS | {"gon": "go", "wan": "want"},
    "AUX": _VERB_CLITICS | {"'d": "would", "'ll": "will", "ca": "can", "sha": "shall", "wo": "will"},
    "PART": {"na": "to", "ta": "to"},
}


def lemmatize_word(word: str, pos: str = "VERB") -> str:
    """Return the lower-case lemma of a word.

    Args:
        word: One word, as `split_words` gives it.
        pos: Its UPOS tag. Proper nouns, modals and closed classes are only lower-cased, contractions aside.
    """
    return _compute_cached_lemma(word, pos) if len(word) <= _MAX_CACHED_WORD_LENGTH else _compute_lemma(word, pos)


def is_common_word(word: str) -> bool:
    """Return whether the table has `word`, in any letter case, as a noun, pronoun, verb, adjective or adverb."""
    return not word.startswith(SUFFIX_MARKER) and _find_entry(f"{word.lower()}\t") is not None


def _compute_lemma(word: str, pos: str) -> str:
    word = normalize_word(word).lower()
    if word == "n't":
        return "not"
    if word in _CONTRACTIONS.get(pos, ()):
        return _CONTRACTIONS[pos][word]
    if pos == "AUX":
        lemma = _compute_lemma(word, "VERB")
        return lemma if lemma in _INFLECTED_AUXILIARIES else word
    if pos not in INFLECTED_POS:
        return word
    prefix, hyphen, last_part = word.rpartition("-")
    if last_part.endswith("in'"):
        last_part = f"{last_part[:-1]}g"
    return f"{prefix}{hyphen}{_remove_inflection(last_part, pos)}" if last_part.isalpha() else word


_compute_cached_lemma = lru_cache(maxsize=1 << 15)(_compute_lemma)


def _remove_inflection(word: str, pos: str) -> str:
    if lemma := _find_entry(f"{word}\t{pos}\t"):
        return lemma
    # The apostrophe of "goin'" is a token of its own.
    if word.endswith("in") and (lemma := _find_entry(f"{word}g\t{pos}\t")):
        return lemma
    for start in range(max(1, len(word) - MAX_SUFFIX_LENGTH), len(word)):
        if (ending := _find_entry(f"{SUFFIX_MARKER}{word[start:]}\t{pos}\t")) is not None:
            return word[:start] + ending
    return word


def _find_entry(prefix: str) -> str | None:
    return load_table(LEMMA_TABLE_PATH).find_line(prefix)
