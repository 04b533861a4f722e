"""Propose a verb's expressions from the lexicon, the parse and the model's links, each with its features."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from metaverb.inference.expressions import get_category
from metaverb.inference.matching import MAX_FRONTED_DISTANCE, Match, count_detached_words, match_pattern
from metaverb.inference.predictions import VerbCandidate, WordAnalysis
from metaverb.inference.scorers import Features
from metaverb.lexicon.patterns import (
    ADPOSITION_WORDS,
    ARTICLES,
    PARTICLE_WORDS,
    PREPOSITION_WORDS,
    EntryType,
    Pattern,
)
from metaverb.lexicon.verbal_expressions import ExpressionLexicon
from metaverb.text.lemmas import lemmatize_word
from metaverb.units import ExpressionGroup, is_word

_GROUPS = _PARTICLE, _PREPOSITION, _PHRASE = tuple(ExpressionGroup)
_MAX_DISTANCE = 16
# Below this presence logit only a user's entries are proposed, which spares most verbs all work.
_MIN_PRESENCE_LOGIT = -3.0
# Logits beyond this are equally certain.
_MAX_LOGIT = 5.0
# Before a number, these mean "more than" or "approximately".
_APPROXIMATORS = frozenset({"over", "about", "around", "round", "under"})
# Adverbials that end in a word which is otherwise a particle.
_FIXED_ADVERBIALS = frozenset(
    {"right away", "straight away", "far away", "flat out", "inside out", "upside down", "all over", "all along"}
    | {"so on", "later on", "early on", "now on", "then on", "and forth", "so forth"}
)


class Proposal(NamedTuple):
    """A possible expression. `scorer` names the weights for its `features`."""

    scorer: str
    group: ExpressionGroup
    # In text order, with the verb.
    members: tuple[int, ...]
    features: Features
    pattern: Pattern | None = None


def propose_expressions(
    analysis: WordAnalysis, candidate: VerbCandidate, lemma: str, lexicon: ExpressionLexicon
) -> Iterator[Proposal]:
    """Yield the expressions that `candidate`, a form of `lemma`, may head in the sentence of `analysis`."""
    has_user_entries, verb = lemma in lexicon.user_entries, candidate.word_index
    groups = [group for group in _GROUPS if candidate.presence[group] > _MIN_PRESENCE_LOGIT or has_user_entries]
    has_particle = _PARTICLE in groups or "compound:prt" in analysis.relations
    if not groups and not has_particle:
        return
    patterns = lexicon.get_patterns(lemma)
    if has_particle:
        yield from _propose_particles(analysis, candidate, patterns.particles)
    if _PREPOSITION in groups:
        yield from _propose_linked_preposition(analysis, candidate)
    if _PHRASE in groups:
        yield from _propose_linked_phrase(analysis, candidate)
    nearby = analysis.lowercase_words[max(verb - MAX_FRONTED_DISTANCE, 0) : verb + _MAX_DISTANCE]
    for anchor in sorted(patterns.by_anchor.keys() & nearby):
        for pattern in patterns.by_anchor[anchor]:
            if pattern.group in groups and (match := match_pattern(analysis, verb, pattern)):
                propose = _propose_listed_phrase if pattern.group == _PHRASE else _propose_listed_preposition
                yield from propose(analysis, candidate, pattern, match)


def _clip(logit: float) -> float:
    return _MAX_LOGIT if logit > _MAX_LOGIT else -_MAX_LOGIT if logit < -_MAX_LOGIT else logit


def _get_links(analysis: WordAnalysis, candidate: VerbCandidate, group: ExpressionGroup) -> dict[int, float]:
    """Return the link logit in `group` from `candidate` to each word of its window that it may claim, by index."""
    links = dict(zip(candidate.context_range, candidate.links[group].tolist(), strict=False))
    if group == _PHRASE:
        # In "bite the bullet and pull the plug", the model links each verb to both nouns.
        for index in range(candidate.word_index + 1, min(candidate.word_index + _MAX_DISTANCE, max(links) + 1)):
            if analysis.relations[index] == "conj" and analysis.upos[index] == "VERB" and links[index] <= 0:
                return {each: link for each, link in links.items() if each < index}
    return links


def _precedes_number(analysis: WordAnalysis, index: int) -> bool:
    """Return whether the word at `index` modifies a number, as "over" does in "over 200 applicants"."""
    return analysis.lowercase_words[index] in _APPROXIMATORS and (
        analysis.upos[index + 1 : index + 2] == ["NUM"] or analysis.upos[index + 1 : index + 3] == ["SYM", "NUM"]
    )


def _propose_particles(
    analysis: WordAnalysis, candidate: VerbCandidate, patterns: Mapping[str, Pattern]
) -> Iterator[Proposal]:
    verb, words, links = candidate.word_index, analysis.lowercase_words, _get_links(analysis, candidate, _PARTICLE)
    max_link = max(links.values())
    for index in range(verb + 1, min(verb + _MAX_DISTANCE, candidate.context_range.stop)):
        if words[index] not in PARTICLE_WORDS or f"{words[index - 1]} {words[index]}" in _FIXED_ADVERBIALS:
            continue
        relation = analysis.relations[index] if analysis.heads[index] == verb else None
        is_attached, link_margin = relation in ("compound:prt", "advmod"), links[index] - max_link
        if (is_attached or link_margin > -_MAX_LOGIT / 2) and not _precedes_number(analysis, index):
            pattern = patterns.get(words[index])
            features = {
                "presence": _clip(candidate.presence[_PARTICLE]),
                "link_margin": _clip(link_margin),
                "is_particle": relation == "compound:prt",
                "is_adverb": relation == "advmod",
                "is_listed": pattern is not None,
                "is_adjacent": index == verb + 1,
            }
            yield Proposal("particle", _PARTICLE, (verb, index), features, pattern)


def _compute_link_features(
    analysis: WordAnalysis, presence: float, links: Mapping[int, float], indices: Sequence[int]
) -> Features:
    """Return how well `presence` and `links` agree that the words at `indices`, and no others, are members."""
    words = analysis.lowercase_words
    # A link to another use of the same word says nothing against this one.
    member_words = {words[index] for index in indices}
    outside_links = (link for index, link in links.items() if words[index] not in member_words)
    inside_links = (links.get(index, -_MAX_LOGIT) for index in indices if words[index] not in ARTICLES)
    return {
        "presence": _clip(presence),
        "weakest_link": _clip(min(inside_links, default=-_MAX_LOGIT)),
        "outside_link": _clip(max(outside_links, default=-_MAX_LOGIT)),
    }


def _is_prepositional_verb(analysis: WordAnalysis, verb: int, members: Sequence[int]) -> bool:
    """Return whether the last of `members` is a preposition, and not the "to" of an infinitive or a particle."""
    last = members[-1]
    if _precedes_number(analysis, last) or (analysis.upos[last] == "PART" and analysis.relations[last] == "mark"):
        return False
    return len(members) > 1 or not (analysis.heads[last] == verb and analysis.lowercase_words[last] in PARTICLE_WORDS)


def _propose_listed_preposition(
    analysis: WordAnalysis, candidate: VerbCandidate, pattern: Pattern, match: Match
) -> Iterator[Proposal]:
    verb, indices = candidate.word_index, match.element_indices
    if match.inserted_count > 2 or not _is_prepositional_verb(analysis, verb, indices):
        return
    # Only adverbs come between a verb and its preposition: "rely heavily on".
    if match.inserted_count and any(
        analysis.upos[index] != "ADV" or analysis.lowercase_words[index] in PARTICLE_WORDS
        for index in range(verb + 1, indices[-1])
        if index not in indices
    ):
        return
    links = _get_links(analysis, candidate, _PREPOSITION)
    features = {
        "is_idiom": pattern.entry.type == EntryType.IDIOM,
        "is_fixed": pattern.entry.type == EntryType.FIXED,
        **_compute_link_features(analysis, candidate.presence[_PREPOSITION], links, indices),
        "detached": count_detached_words(analysis, verb, indices[-1:]),
    }
    yield Proposal("listed_preposition", _PREPOSITION, (verb, *indices), features, pattern)


def _compute_metaphor_features(analysis: WordAnalysis, candidate: VerbCandidate, indices: Sequence[int]) -> Features:
    """Return the evidence that the words at `indices` are not meant literally, as in "broke the ice on the pond"."""
    if _is_light_verb(candidate):  # its noun is always literal
        return {"metaphor": 0, "member_metaphor": 0}
    member_logit = max(analysis.metaphor_logits[index] for index in indices)
    return {"metaphor": _clip(candidate.metaphor_logit), "member_metaphor": _clip(member_logit)}


def _is_light_verb(candidate: VerbCandidate) -> bool:
    return candidate.presence[_PHRASE] > _MIN_PRESENCE_LOGIT and get_category(candidate, _PHRASE) != "VID"


def _propose_listed_phrase(
    analysis: WordAnalysis, candidate: VerbCandidate, pattern: Pattern, match: Match
) -> Iterator[Proposal]:
    verb, indices, entry_type = candidate.word_index, match.element_indices, pattern.entry.type
    has_keyword = any(element.is_keyword for element in pattern.elements)
    # Dictionaries list light verbs among their idioms, so the model's category counts too.
    is_light = entry_type == EntryType.LIGHT or (len(indices) == 1 and has_keyword and _is_light_verb(candidate))
    # The article of a light verb's noun varies, so it is no member.
    members = indices if is_light else indices + match.determiner_indices
    links = _get_links(analysis, candidate, _PHRASE)
    features = {
        "is_idiom": entry_type != EntryType.COLLOCATION,
        "is_fixed": entry_type == EntryType.FIXED,
        "is_light": is_light,
        "has_no_keyword": not has_keyword,
        "variations": 0 if is_light else match.variation_count,
        "detached": min(count_detached_words(analysis, verb, indices), 2),
        **_compute_link_features(analysis, candidate.presence[_PHRASE], links, members),
        **_compute_metaphor_features(analysis, candidate, indices),
    }
    yield Proposal("listed_phrase", _PHRASE, tuple(sorted([verb, *members])), features, pattern)


def _select_linked_words(analysis: WordAnalysis, verb: int, links: dict[int, float]) -> list[int]:
    """Return the words that `links` favours, without those of another use of the same expression."""
    words, lemma = analysis.lowercase_words, lemmatize_word(analysis.words[verb])
    linked = [index for index, link in links.items() if link > 0] or [max(links, key=links.__getitem__)]
    following: list[int] = []
    for index in linked:
        if verb < index < verb + _MAX_DISTANCE:
            if any(lemmatize_word(word) == lemma for word in analysis.words[(following or [verb])[-1] + 1 : index + 1]):
                break
            following.append(index)
    repeated = {words[index] for index in following}
    preceding = [index for index in linked if verb - _MAX_DISTANCE < index < verb and words[index] not in repeated]
    # A possessor fills a slot: "rise to Dudley's bait".
    return [
        index
        for index in preceding + following
        if is_word(words[index]) and {"'s", "’s"}.isdisjoint(words[index : index + 2])
    ]


def _propose_linked_preposition(analysis: WordAnalysis, candidate: VerbCandidate) -> Iterator[Proposal]:
    verb, words = candidate.word_index, analysis.lowercase_words
    links = _get_links(analysis, candidate, _PREPOSITION)
    indices = _select_linked_words(analysis, verb, links)
    if (
        indices
        and indices[0] > verb
        and words[indices[-1]] in PREPOSITION_WORDS
        and all(words[index] in ADPOSITION_WORDS for index in indices)
        and _is_prepositional_verb(analysis, verb, indices)
    ):
        features = {
            **_compute_link_features(analysis, candidate.presence[_PREPOSITION], links, indices),
            "detached": count_detached_words(analysis, verb, indices[-1:]),
        }
        yield Proposal("linked_preposition", _PREPOSITION, (verb, *indices), features)


def _propose_linked_phrase(analysis: WordAnalysis, candidate: VerbCandidate) -> Iterator[Proposal]:
    verb, words = candidate.word_index, analysis.lowercase_words
    links = _get_links(analysis, candidate, _PHRASE)
    indices = _select_linked_words(analysis, verb, links)
    while indices and words[indices[-1]] in ARTICLES:
        indices.pop()
    keywords = [index for index in indices if words[index] not in ARTICLES and words[index] not in ADPOSITION_WORDS]
    if not keywords:
        return
    features = {
        **_compute_link_features(analysis, candidate.presence[_PHRASE], links, indices),
        **_compute_metaphor_features(analysis, candidate, keywords),
        "detached": min(count_detached_words(analysis, verb, indices), 2),
        "is_light": _is_light_verb(candidate),
    }
    yield Proposal("linked_phrase", _PHRASE, tuple(sorted([verb, *indices])), features)
