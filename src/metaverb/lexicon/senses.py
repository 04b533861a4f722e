"""The basic sense of a word, in MIP's terms, and the source domain of that sense."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from metaverb.lexicon.expressions import DETERMINERS, FUNCTION_WORDS, PARTICLES, create_key
from metaverb.text.lemmas import lemmatize_word
from metaverb.text.sorted_table import SortedTable

DOMAINS = (
    *("motion", "height", "space", "container", "force", "object", "harm", "war", "game", "crime", "power"),
    *("building", "machine", "money", "body", "health", "life", "food", "animal", "plant", "water", "fire"),
    *("weather", "landscape", "light", "perception", "performance", "religion", "clothing", "cleanliness", "person"),
)
LEXICON_PATH = Path(__file__).with_name("senses.tsv.zst")

# Nearly any event can be described in these domains, so a word from another one says more about an image.
_SCHEMATIC_DOMAINS = frozenset({"motion", "space", "object"})
_DEICTIC_VERBS = frozenset({"go", "come", "move", "bring", "send"})
_PREFIXES = ("re", "un", "de", "over", "under", "out", "mis", "co", "pre", "non", "anti", "semi", "super", "hyper")
_CITATION_PATTERN = re.compile(r"[\w-]+: ")
_MIN_STEM_LENGTH = 4
_MAX_LEMMA_LENGTH = 100
_CONTENT_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
_ALTERNATIVE_TAGS = {
    "NOUN": ("VERB", "ADJ"),
    "VERB": ("NOUN", "ADJ"),
    "ADJ": ("NOUN", "VERB", "ADV"),
    "ADV": ("ADP", "ADJ"),
}


@dataclass(frozen=True, slots=True)
class BasicSense:
    """The most concrete, bodily or precise sense of a word.

    Attributes:
        gloss: The definition. That of another word than the lemma begins with that word, as in "hatchet: a small ax".
        domain: One of `DOMAINS`, or None if the sense belongs to none.
    """

    gloss: str
    domain: str | None


type EntryLookup = Callable[[str, str], BasicSense | None]


class SenseLexicon(SortedTable):
    """A file of basic senses, with lines of key, UPOS tag, domain and gloss."""

    def get_entry(self, key: str, pos: str) -> BasicSense | None:
        """Return the sense that is listed under exactly this `key` and UPOS tag `pos`, or None."""
        if (line := self.find_line(f"{key}\t{pos}\t")) is None:
            return None
        domain, gloss = line.split("\t")
        return BasicSense(gloss, domain or None)


@cache
def load_sense_lexicon() -> SenseLexicon:
    """Return the packaged lexicon, which is read once."""
    return SenseLexicon(LEXICON_PATH)


@lru_cache(maxsize=1 << 14)
def get_basic_sense(lemma: str, pos: str) -> BasicSense | None:
    """Return the basic sense of a word or a multi-word verb in the packaged lexicon.

    Args:
        lemma: The dictionary form, such as "soar", "give up" or "bury the hatchet".
        pos: The UPOS tag. Only NOUN, VERB, ADJ, ADV and ADP have basic senses.

    Returns:
        None if neither the lemma nor a word that it is formed from is listed.
    """
    return resolve_sense(lemma, pos, load_sense_lexicon().get_entry)


def resolve_sense(lemma: str, pos: str, get_entry: EntryLookup) -> BasicSense | None:
    """Return the listed sense of `lemma`, or else that of the word which carries its image.

    Args:
        lemma: The dictionary form of a word or an expression.
        pos: The UPOS tag.
        get_entry: Returns the sense that is listed under a key and a UPOS tag.
    """
    key = create_key(lemma)
    if not key or len(key) > _MAX_LEMMA_LENGTH or pos not in (*_CONTENT_TAGS, "ADP"):
        return None
    if (sense := get_entry(key, pos)) or pos == "ADP":
        return sense
    if " " in key:
        return _resolve_expression(lemma.lower().replace("’", "'").split(), pos, get_entry)
    if "-" in key:
        return _resolve_compound(key, pos, get_entry)
    return _resolve_word(key, pos, get_entry, show_word=False)


def cite_word(word: str, sense: BasicSense) -> BasicSense:
    """Return `sense` with `word` before its gloss, unless the gloss already cites a word."""
    return sense if _CITATION_PATTERN.match(sense.gloss) else BasicSense(f"{word}: {sense.gloss}", sense.domain)


def _iter_related_words(word: str, pos: str) -> Iterator[tuple[str, str]]:
    yield word, pos
    yield lemmatize_word(word, pos), pos
    if word.endswith(("ing", "ed", "en")):
        yield lemmatize_word(word, "VERB"), "VERB"
    if pos == "ADV" and word.endswith("ly"):
        yield word.removesuffix("ly"), "ADJ"
    if pos == "ADJ" and word.endswith("ed"):  # "two-tiered", "rose-hued"
        yield from ((word.removesuffix(suffix), "NOUN") for suffix in ("d", "ed"))
    yield from ((word, tag) for tag in _ALTERNATIVE_TAGS[pos])
    for prefix in _PREFIXES:
        if word.startswith(prefix) and len(stem := word.removeprefix(prefix)) >= _MIN_STEM_LENGTH:
            yield stem, pos
            yield lemmatize_word(stem, "VERB"), "VERB"


def _resolve_word(word: str, pos: str, get_entry: EntryLookup, show_word: bool = True) -> BasicSense | None:
    for related_word, tag in _iter_related_words(word, pos):
        if sense := get_entry(related_word, tag):
            return cite_word(related_word, sense) if show_word or related_word != word else sense
    return None


def _resolve_compound(key: str, pos: str, get_entry: EntryLookup) -> BasicSense | None:
    if sense := get_entry(key.replace("-", ""), pos) or get_entry(create_key(key.replace("-", " ")), pos):
        return sense
    first, *others = key.split("-")
    if len(others) == 1 and get_entry(others[0], "ADP"):  # "spin-off", "burnt-out"
        verb = lemmatize_word(first, "VERB")
        if get_entry(verb, "VERB"):
            return resolve_sense(f"{verb} {others[0]}", "VERB", get_entry)
    # The last word is the head of an English compound.
    senses = [
        sense
        for word in reversed([first, *others])
        if word not in _PREFIXES and _is_content_word(word, get_entry)
        if (sense := _resolve_word(word, pos, get_entry))
    ]
    return next((sense for sense in senses if sense.domain), next(iter(senses), None))


def _is_content_word(word: str, get_entry: EntryLookup) -> bool:
    return word[:1].isalpha() and word not in FUNCTION_WORDS and not get_entry(word, "ADP")


def _resolve_expression(words: list[str], pos: str, get_entry: EntryLookup) -> BasicSense | None:
    """Choose the word that carries the image: the one with the most specific domain, a noun before the verb."""
    if len(words) > 2 and get_entry(words[-1], "ADP") and (sense := get_entry(create_key(" ".join(words[:-1])), pos)):
        return sense  # "run out of" is "run out"
    head_sense = _resolve_word(words[0], pos, get_entry)
    senses = [
        sense
        for previous, word in pairwise(words)
        if _is_content_word(word, get_entry) and (word not in PARTICLES or previous in DETERMINERS)
        if (sense := _resolve_word(lemmatize_word(word, "NOUN"), "NOUN", get_entry))
        # A noun of speech or thought, as in "make decision", is the topic of the expression and not its image.
        if sense.domain not in (None, "person")
    ]
    if not senses and words[0] in _DEICTIC_VERBS and words[1] in ("up", "down"):
        return (sense := get_entry(words[1], "ADP")) and cite_word(words[1], sense)
    if head_sense:
        # In "make use" both words are of objects, and the verb has the image.
        is_same_schema = all(sense.domain == head_sense.domain == "object" for sense in senses)
        senses.insert(0 if is_same_schema else len(senses), head_sense)
    return min(senses, key=_rank_image, default=None)


def _rank_image(sense: BasicSense) -> int:
    return 2 if sense.domain in (None, "person") else 1 if sense.domain in _SCHEMATIC_DOMAINS else 0
