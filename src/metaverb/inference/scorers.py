"""The logistic scorers that accept a proposed expression if its score is above 0.

`metaverb.inference.proposals` computes the features. A model's manifest holds the weights that were fitted for it.
"""

from collections.abc import Mapping

type Features = Mapping[str, float]
# By scorer, and then by feature or "bias".
type ScorerWeights = Mapping[str, Mapping[str, float]]

_LINK_WEIGHTS = {"presence": 0.6, "weakest_link": 0.3, "outside_link": -0.3}
_METAPHOR_WEIGHTS = {"metaphor": 0.2, "member_metaphor": 0.2}
# The prior of the fit.
DEFAULT_WEIGHTS: ScorerWeights = {
    "particle": {
        "bias": -0.7,
        "presence": 0.8,
        "link_margin": 1.5,
        "is_particle": 1,
        "is_adverb": 1,
        "is_listed": 0.3,
        "is_adjacent": 0.7,
    },
    "listed_preposition": {"bias": -2, "is_idiom": 0.7, "is_fixed": 2, **_LINK_WEIGHTS, "detached": -1},
    "linked_preposition": {"bias": -2, **_LINK_WEIGHTS, "detached": -1},
    "listed_phrase": {
        "bias": -1.5,
        "is_idiom": 0.5,
        "is_fixed": 1,
        "is_light": 0,
        "has_no_keyword": -1,
        "variations": -0.5,
        "detached": -0.7,
        **_METAPHOR_WEIGHTS,
        **_LINK_WEIGHTS,
    },
    "linked_phrase": {"bias": -2.5, **_LINK_WEIGHTS, **_METAPHOR_WEIGHTS, "detached": -0.5, "is_light": 0.5},
}


def compute_score(weights: Mapping[str, float], features: Features) -> float:
    """Return the log odds that one scorer's `weights` give to a proposal with these `features`."""
    return weights["bias"] + sum([weights[name] * value for name, value in features.items()])
