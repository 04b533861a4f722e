"""Compile the dictionary form of a verbal expression, such as "pull someone's leg", into a pattern."""

from enum import StrEnum
from typing import NamedTuple

from metaverb.text.lemmas import lemmatize_word
from metaverb.text.words import normalize_word, split_words
from metaverb.units import ExpressionGroup, is_word

ARTICLES = frozenset({"a", "an", "the"})
# These stand for "one's", which refers to the subject and is part of the expression: "made up my mind".
OWN_POSSESSIVES = frozenset({"my", "your", "ur", "his", "her", "its", "our", "their"})
# These stand for "someone's", which is a slot.
POSSESSIVES = OWN_POSSESSIVES | {"whose", "'s", "’s", "'", "’"}
DETERMINERS = ARTICLES | POSSESSIVES
PARTICLE_WORDS = frozenset(
    {
        *("up", "down", "out", "off", "away", "back", "apart", "aside", "forth", "forward"),
        *("in", "on", "over", "through", "around", "round", "about", "along", "across", "by", "under", "past"),
        *("ahead", "behind", "together", "aback"),
    }
)
PREPOSITION_WORDS = frozenset(
    {"to", "for", "with", "at", "of", "from", "into", "onto", "upon", "after", "against", "without", "towards"}
    | {"toward", "as", "like", "in", "on", "over", "through", "around", "round", "about", "across", "by", "under"}
    | {"off", "behind"}
)
ADPOSITION_WORDS = PARTICLE_WORDS | PREPOSITION_WORDS
SLOT_WORDS = frozenset({"someone", "somebody", "something", "sb", "sth"})

_REFLEXIVES = frozenset(
    {"oneself", "myself", "yourself", "himself", "herself", "itself", "ourselves", "yourselves", "themselves"}
)
_INDEFINITE_ARTICLES = frozenset({"a", "an"})
_DETERMINER_FORMS = {"a": _INDEFINITE_ARTICLES, "an": _INDEFINITE_ARTICLES, "the": frozenset({"the"})}
_FUNCTION_WORDS = ADPOSITION_WORDS | _REFLEXIVES | {"it", "and", "or", "not", "that", "this", "so", "there", "'s"}


class EntryType(StrEnum):
    """How much evidence from the context a match of an entry needs."""

    # A dictionary lists it, but it may be no more than a frequent combination: "go home".
    COLLOCATION = "collocation"
    # It has an idiomatic meaning, and its words may also be meant literally: "run into", "break the ice".
    IDIOM = "idiom"
    # It has no literal use: "rely on".
    FIXED = "fixed"
    # A particle verb that has no literal use: "give up". Its second word is no preposition.
    PARTICLE = "particle"
    # A light verb, whose noun varies freely in number, determiner and modifiers: "make a decision".
    LIGHT = "light"
    # A user listed it, so every match is reported.
    USER = "user"


class Entry(NamedTuple):
    """A line of a lexicon."""

    # In dictionary form, the verb's lemma first.
    form: str
    type: EntryType
    # None leaves the category to the words and the model.
    category: str | None = None


class Element(NamedTuple):
    """A word that a match must contain, with what may precede it."""

    word: str
    # `word`, and its other number if it is a keyword.
    forms: frozenset[str]
    # Whether it is a content word.
    is_keyword: bool
    # The forms of the article or possessive that the dictionary form has before it.
    determiners: frozenset[str]
    follows_slot: bool


class Pattern(NamedTuple):
    """An entry, compiled."""

    entry: Entry
    # The dictionary form without "someone" and "something".
    lemma: str
    group: ExpressionGroup
    # The words after the verb.
    elements: tuple[Element, ...]


def split_form(form: str) -> list[str]:
    """Return the lower-case words of the dictionary `form`, without punctuation."""
    words = form.lower().split()
    if form.isascii() and all(map(str.isalpha, words)):
        return words
    return [word for word in map(normalize_word, split_words(form.lower())) if is_word(word)]


def compile_pattern(entry: Entry) -> Pattern | None:
    """Return the pattern of `entry`, or None if only articles and slots follow its verb."""
    verb, *words = split_form(entry.form)
    elements: list[Element] = []
    lemma, determiners, follows_slot = verb, frozenset[str](), False
    for index, word in enumerate(words):
        following = words[index + 1 : index + 2]
        is_possessor = following == ["'s"] and (word in SLOT_WORDS or word == "one")
        if word in SLOT_WORDS and not is_possessor:
            follows_slot = True
            continue
        lemma += word if word in ("'s", "n't") else f" {word}"
        if is_possessor or (word in POSSESSIVES and following and word != "'s"):
            determiners = POSSESSIVES if word in SLOT_WORDS else OWN_POSSESSIVES
        elif word in ARTICLES:
            determiners = _DETERMINER_FORMS[word]
        elif word != "'s" or "my" not in determiners:
            is_keyword = word not in _FUNCTION_WORDS or (bool(determiners) and word in ADPOSITION_WORDS)
            elements.append(Element(word, _list_forms(word, is_keyword), is_keyword, determiners, follows_slot))
            determiners, follows_slot = frozenset(), False
    return Pattern(entry, lemma, _infer_group(elements), tuple(elements)) if elements else None


def _list_forms(word: str, is_keyword: bool) -> frozenset[str]:
    if word in _REFLEXIVES:
        return _REFLEXIVES
    if not is_keyword:
        return frozenset({word, word.replace("'", "’")})
    if word.endswith("s") and (singular := lemmatize_word(word, "NOUN")) != word:
        return frozenset({word, singular})
    return frozenset({word, f"{word}s", f"{word}es", f"{word.removesuffix('y')}ies", word.replace("'", "’")})


def _infer_group(elements: list[Element]) -> ExpressionGroup:
    if any(element.is_keyword or element.word not in ADPOSITION_WORDS for element in elements):
        return ExpressionGroup.PHRASE
    if elements[-1].word in PREPOSITION_WORDS:
        return ExpressionGroup.PREPOSITION
    return ExpressionGroup.PARTICLE if len(elements) == 1 else ExpressionGroup.PHRASE
