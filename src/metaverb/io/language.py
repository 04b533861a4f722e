"""Leave out text that is not English, and say which."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import gcld3

from metaverb.document import DocumentChunk, Sentence
from metaverb.errors import format_names
from metaverb.io.source import Source
from metaverb.text.lemmas import is_common_word

logger = logging.getLogger(__name__)

# One of these marks a sentence as English. Words that are also frequent in other languages ("of", "was") are left out.
_ENGLISH_WORD = re.compile(
    r"""[ ](?:the|and|you|your|that|this|they|there|with|from|not|but|she|what|when|who|which|were|would|been|it|if|out
            |about|his|how|their|them|could|should|than|because|know|thanks)\b""",
    re.VERBOSE,
)
_ENGLISH_OPENINGS = ("This ", "That ", "They ", "There ", "You ", "She ", "It ", "What ", "I'm ", "I’m ")
# Frequent words that the dictionary of content words lacks.
_FUNCTION_WORDS = re.compile(r"an|at|but|for|he|her|him|his|if|im|in|me|my|of|on|or|our|so|than|to|until|us|we|who")
# Mentions, hashtags, entities, addresses, file names and codes have no language.
_NOT_LANGUAGE = re.compile(r"[\ud800-\udfff]|[@#]\w+|&\w+;|(?<![!-~])[!-~]*(?:[@_=/0-9]|[A-Za-z][.:][A-Za-z])[!-~]*")
# Chinese, Japanese and Thai have no spaces, so two characters count as a word. One Latin letter does not.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?![A-Za-z]\b)[^\W\d_]+")
_MIN_UNKNOWN_WORD_COUNT = 4
# The classifier is overconfident on slang and misspellings. Below `_CERTAIN_PROBABILITY`, its result counts only if
# two of the three other thresholds are reached.
_CERTAIN_PROBABILITY = 0.9999
_HIGH_PROBABILITY, _HIGH_UNKNOWN_SHARE, _HIGH_DISTINCT_COUNT = 0.99, 2 / 3, 10
# Capitals without a word of this length are abbreviations, such as time zones.
_LONG_WORD = re.compile(r"[^\W\d_]{5}")
# The "van der" of "Jan van der Berg".
_NAME_PARTICLES = re.compile(r"([A-Z]\w+)(?: [a-z]{1,3}){1,2}(?= [A-Z])")
_CLAUSE_END = re.compile(r"[,;]")
_MIN_CLAUSE_WORD_COUNT = 4
_SAMPLE_LENGTH = 1000
_MAX_EXAMPLE_COUNT = 5
_CLASSIFIER = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=4 * _SAMPLE_LENGTH)


def filter_english(source: Source, chunks: Iterator[DocumentChunk]) -> Iterator[DocumentChunk]:
    """Yield `chunks` without their sentences in other languages, and log those. Saved results are not checked.

    Args:
        source: The file that `chunks` come from, for messages.
        chunks: A chunk that loses all its sentences is left out.

    Raises:
        MetaverbError: The file has text, and none of it is English.
    """
    skipped_count = kept_count = 0
    examples: list[str] = []
    for chunk in chunks:
        is_file_foreign = skipped_count > kept_count + 1
        if chunk.model_info or (not is_file_foreign and all(map(_is_plainly_english, chunk.sentences))):
            kept_count += len(chunk.sentences)
            yield chunk
            continue
        kept: list[Sentence] = []
        # Adjacent sentences are classified together, since a short one has too little evidence of its own.
        for is_english, group in groupby(chunk.sentences, _is_plainly_english):
            sentences = english = list(group)
            is_file_foreign = skipped_count > kept_count + 1
            is_checked = is_file_foreign or not is_english
            if language := is_checked and _identify_foreign_language(sentences, is_file_foreign):
                english = list(filter(_is_english_alone, sentences))
                if len(examples) <= _MAX_EXAMPLE_COUNT and (foreign := [s for s in sentences if s not in english]):
                    examples.append(f"{chunk.name} ({language}: {foreign[0].text[:30]!r})")
            kept += english
            kept_count += len(english)
            skipped_count += len(sentences) - len(english)
        if len(kept) == len(chunk.sentences):
            yield chunk
        elif kept:
            yield replace(chunk, sentences=tuple(kept))
    if not skipped_count:
        return
    if not kept_count:
        raise source.create_error(f"the text is not English, as in {examples[0]}", "Translate it, or leave it out")
    logger.warning(
        "%s: skipped %d sentence(s) that are not English, in %s%s.",
        source.location,
        skipped_count,
        format_names(examples[:_MAX_EXAMPLE_COUNT]),
        " and others" if len(examples) > _MAX_EXAMPLE_COUNT else "",
    )


def _is_plainly_english(sentence: Sentence) -> bool:
    # A treebank should come back whole, so its chunks are classified undivided, and a quotation stays in.
    text = sentence.text
    return not sentence.conllu and (_ENGLISH_WORD.search(text) is not None or text.startswith(_ENGLISH_OPENINGS))


def _identify_foreign_language(sentences: Sequence[Sentence], is_file_foreign: bool) -> str | None:
    """Return the ISO 639 code of the language of `sentences`, or None unless it is clearly not English.

    Short text is classified only if `is_file_foreign`, which means that most of the file so far was not English.
    """
    min_word_count = 1 if is_file_foreign else _MIN_UNKNOWN_WORD_COUNT
    text = " ".join([sentence.text for sentence in sentences])[:_SAMPLE_LENGTH]
    text = text.lower() if text.isupper() and _LONG_WORD.search(text) else text
    tokens = text.split()
    if len(tokens) < min_word_count and text.isascii():
        return None
    if (unknown_count := sum(map(_count_unknown_words, tokens))) < min_word_count:
        return None
    if (unknown_share := unknown_count / len(_find_words(text))) < 0.5:
        return None
    distinct_count = len(_find_unknown_clause_words(" ".join(tokens)))
    if not is_file_foreign and distinct_count < min_word_count:
        return None
    result = _classify_text(text)
    criteria = (
        result.probability >= _HIGH_PROBABILITY,
        unknown_share >= _HIGH_UNKNOWN_SHARE,
        distinct_count >= _HIGH_DISTINCT_COUNT,
    )
    is_clear = is_file_foreign or result.probability >= _CERTAIN_PROBABILITY or sum(criteria) >= 2
    return result.language if is_clear and result.language != "en" else None


def _is_english_alone(sentence: Sentence) -> bool:
    """Return whether `sentence` is English although its neighbours are not."""
    if sentence.conllu or not (word_count := len(_find_words(sentence.text))):
        return False
    if unknown_count := sum(map(_count_unknown_words, sentence.text.split())):
        return unknown_count < word_count / 2 and _classify_text(sentence.text).language == "en"
    # Its capitalized words that are not in the dictionary may be names, if the others outnumber them.
    return word_count > sum(map(_count_unknown_words, sentence.text.lower().split()))


def _classify_text(text: str) -> gcld3.Result:
    return _CLASSIFIER.FindLanguage(_NOT_LANGUAGE.sub(" ", text))


def _find_unknown_clause_words(text: str) -> set[str]:
    """Return the distinct unknown words of `text`, without the short items of a list, such as dishes or species."""
    text = _NAME_PARTICLES.sub(r"\1", text)
    clauses = [clause for clause in _CLAUSE_END.split(text) if len(_WORD.findall(clause)) >= _MIN_CLAUSE_WORD_COUNT]
    return {word for clause in clauses for word in _find_words(clause) if _count_unknown_words(word)}


def _find_words(text: str) -> list[str]:
    """Return the words of `text` that indicate its language. A capitalized word may be a name."""
    return [word for word in _WORD.findall(_NOT_LANGUAGE.sub(" ", text)) if not word[0].isupper()]


@lru_cache(1 << 14)
def _count_unknown_words(token: str) -> int:
    return sum(not (_FUNCTION_WORDS.fullmatch(word) or is_common_word(word)) for word in _find_words(token))
