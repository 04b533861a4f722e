"""Score the proposed expressions of a sentence, and select those that share no word."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from metaverb.inference.expressions import get_category
from metaverb.inference.predictions import VerbCandidate, WordAnalysis
from metaverb.inference.proposals import Proposal, propose_expressions
from metaverb.inference.scorers import ScorerWeights, compute_score
from metaverb.lexicon.expressions import create_key
from metaverb.lexicon.patterns import DETERMINERS, OWN_POSSESSIVES, EntryType
from metaverb.lexicon.verbal_expressions import ExpressionLexicon
from metaverb.text.lemmas import lemmatize_word
from metaverb.text.verbs import LemmatizedExpression, create_lemma
from metaverb.units import EXPRESSION_GROUPS, LITERAL_PARTICLE_CATEGORY, ExpressionGroup


class _Accepted(NamedTuple):
    # Whether a user listed it, its length, whether it is a listed phrase, and its score. The highest goes first.
    priority: tuple[bool, int, bool, float]
    candidate: VerbCandidate
    proposal: Proposal


class ExpressionSelector:
    """Finds the expressions of a sentence, with a model that has a tagger.

    Args:
        weights: By scorer and feature.
        lexicon: It proposes expressions, and gives their lemmas.
    """

    def __init__(self, weights: ScorerWeights, lexicon: ExpressionLexicon) -> None:
        self._weights, self._lexicon = weights, lexicon

    def select_expressions(
        self, analysis: WordAnalysis, verbs: Iterable[tuple[VerbCandidate, str]]
    ) -> dict[int, list[LemmatizedExpression]]:
        """Return the expressions of a sentence by their verb's index: at most one per verb and group.

        Args:
            analysis: The sentence.
            verbs: Each word that may head an expression, with its lemma.
        """
        accepted = []
        for candidate, lemma in verbs:
            for proposal in propose_expressions(analysis, candidate, lemma, self._lexicon):
                score = compute_score(self._weights[proposal.scorer], proposal.features)
                is_user_match = _is_user_match(analysis, proposal)
                # The parser finds a particle further from its verb than the links do, and is seldom wrong.
                if is_user_match or score > 0 or proposal.features.get("is_particle"):
                    length = sum(analysis.lowercase_words[index] not in DETERMINERS for index in proposal.members)
                    priority = (is_user_match, length, proposal.scorer == "listed_phrase", score)
                    accepted.append(_Accepted(priority, candidate, proposal))
        expressions: dict[int, dict[ExpressionGroup, LemmatizedExpression]] = {}
        heads_by_member: dict[int, int] = {}
        for each in sorted(accepted, key=attrgetter("priority"), reverse=True):
            candidate, proposal = each.candidate, each.proposal
            verb = candidate.word_index
            is_overlapping = any(index in heads_by_member for index in proposal.members if index != verb)
            if is_overlapping or heads_by_member.get(verb, verb) != verb:
                continue
            category, members, _ = expression = self._describe_expression(analysis, candidate, proposal)
            if expressions.setdefault(verb, {}).setdefault(EXPRESSION_GROUPS[category], expression) is expression:
                heads_by_member |= dict.fromkeys(members, verb)
        return {verb: list(by_group.values()) for verb, by_group in expressions.items()}

    def lemmatize_expression(self, words: Sequence[str], verb: int, category: str, members: Sequence[int]) -> str:
        """Return the lemma of an expression that no pattern matched. See `create_verb` for the parameters."""
        lemma = create_lemma(words, verb, category, members)
        if EXPRESSION_GROUPS[category] != ExpressionGroup.PHRASE:
            return lemma
        key = create_key(lemma)
        # The model links the article of a short phrase in some sentences only.
        default = (
            key
            if key.count(" ") == 1
            else " ".join("one's" if word in OWN_POSSESSIVES else word for word in lemma.split())
        )
        return self._lexicon.get_patterns(lemmatize_word(words[verb])).lemmas.get(key, default)

    def _describe_expression(
        self, analysis: WordAnalysis, candidate: VerbCandidate, proposal: Proposal
    ) -> LemmatizedExpression:
        category, members = _categorize_proposal(candidate, proposal), proposal.members
        if proposal.pattern:
            return category, members, proposal.pattern.lemma
        return category, members, self.lemmatize_expression(analysis.words, candidate.word_index, category, members)


def _categorize_proposal(candidate: VerbCandidate, proposal: Proposal) -> str:
    category = get_category(candidate, proposal.group)
    if (pattern := proposal.pattern) is None:
        return category
    if pattern.entry.category:
        return pattern.entry.category
    if category == LITERAL_PARTICLE_CATEGORY and pattern.entry.type in (EntryType.PARTICLE, EntryType.USER):
        return "VPC.full"
    if proposal.group != ExpressionGroup.PHRASE:
        return category
    if not proposal.features["is_light"]:
        return "VID"
    return "LVC.full" if category == "VID" else category


def _is_user_match(analysis: WordAnalysis, proposal: Proposal) -> bool:
    """Return whether `proposal` is a user's entry whose words the parse joins."""
    if proposal.pattern is None or proposal.pattern.entry.type != EntryType.USER:
        return False
    features = proposal.features
    if proposal.scorer == "particle":
        return bool(features["is_particle"] or features["is_adverb"])
    first, last = proposal.members[0], proposal.members[-1]
    # Adjacent words are taken even against the parse, which is least reliable for unusual expressions, unless the
    # last one modifies a noun: "broke the ice tray".
    is_adjacent = last - first < len(proposal.members) and analysis.relations[last] not in ("compound", "amod")
    return is_adjacent or not features["detached"]
