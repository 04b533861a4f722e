"""Decode a verb's expressions from the model's presence and link logits alone, without a lexicon or a parse."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from metaverb.inference.labels import CATEGORIES, CATEGORY_INDICES
from metaverb.inference.outputs import compute_nonempty_log_odds, sigmoid
from metaverb.inference.predictions import VerbCandidate
from metaverb.text.verbs import ExpressionIndices
from metaverb.units import ExpressionGroup

_GROUPS = tuple(ExpressionGroup)


def decode_expressions(candidate: VerbCandidate, min_logits: Sequence[float]) -> list[ExpressionIndices]:
    """Return the expressions that `candidate` heads, at most one per group.

    Args:
        candidate: The head word.
        min_logits: By group: the log odds that an expression with exactly these members must reach.
    """
    context, scored = candidate.context_range, []
    for group in _GROUPS:
        if candidate.presence[group] < min_logits[group] or len(context) == 1:
            continue
        links = candidate.links[group, : len(context)]
        is_member = (links > 0) & (group != ExpressionGroup.PARTICLE)
        is_member[links.argmax()] = True
        probability = _compute_probability(candidate, group, is_member)
        if probability >= sigmoid(min_logits[group]):
            is_member[candidate.word_index - context.start] = True
            members = tuple((is_member.nonzero()[0] + context.start).tolist())
            scored.append((probability, members, get_category(candidate, group)))
    # Where groups agree on the members, the more probable one comes last and sets the category.
    categories = {members: category for _, members, category in sorted(scored)}
    return [(category, members) for members, category in categories.items()]


def categorize_members(candidate: VerbCandidate, members: Sequence[int]) -> str:
    """Return the most probable category for the expression of `candidate` with the word indices `members`."""
    is_member = np.isin(candidate.context_range, [index for index in members if index != candidate.word_index])
    return get_category(candidate, max(_GROUPS, key=lambda group: _compute_probability(candidate, group, is_member)))


def _compute_probability(candidate: VerbCandidate, group: ExpressionGroup, is_member: NDArray[np.bool_]) -> float:
    """Return the probability that the word heads an expression of `group` with exactly these other members."""
    links = candidate.links[group, : len(is_member)].astype(float)
    # The summed odds of every possible set of members. A set is never empty, and a verb has one particle.
    total = np.logaddexp.reduce(links) if group == ExpressionGroup.PARTICLE else compute_nonempty_log_odds(links)
    return sigmoid(candidate.presence[group]) * math.exp(min(links[is_member].sum() - total, 0))


def get_category(candidate: VerbCandidate, group: ExpressionGroup) -> str:
    """Return the most probable category for an expression of `candidate` in `group`."""
    return CATEGORIES[max(CATEGORY_INDICES[group], key=candidate.category.__getitem__)]
