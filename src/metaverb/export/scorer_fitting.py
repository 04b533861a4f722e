"""Fit the weights that decide on proposed expressions."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from metaverb.document import Sentence
from metaverb.evaluation.alignment import AlignedExample
from metaverb.evaluation.expressions import covers_idiom
from metaverb.inference.predictions import WindowPrediction, WordAnalysis
from metaverb.inference.proposals import Proposal, propose_expressions
from metaverb.inference.scorers import DEFAULT_WEIGHTS, ScorerWeights
from metaverb.lexicon.verbal_expressions import ExpressionLexicon
from metaverb.text.lemmas import lemmatize_word
from metaverb.units import ExpressionGroup

# The cost of a miss, relative to that of a wrong find. A wrong expression also hides its verb's own lemma, so precision
# comes first. A particle is the exception: without it, the verb's metaphor decision is on the wrong unit.
_MISS_COST, _PARTICLE_MISS_COST = 0.5, 2.0
# The cost of reporting an idiom whose words are meant literally. Four in five of MAGPIE's uses are figurative.
_LITERAL_USE_COST = 2.0
_PRIOR_WEIGHT = 2.0

type DevSet = Iterable[tuple[Sentence, Sequence[WindowPrediction]]]
# With whether it is right, and its sample weight.
type _LabelledProposal = tuple[Proposal, bool, float]


def fit_scorers(expression_set: DevSet, idiom_set: DevSet = ()) -> ScorerWeights:
    """Return each scorer's weights, by logistic regression. Few examples keep them near the defaults.

    Args:
        expression_set: Sentences whose expressions are all labelled, with the model's predictions.
        idiom_set: The same for MAGPIE. Running text has too few literal uses of an idiom's words.
    """
    labelled, fitted = [*_label_by_members(expression_set), *_label_by_idiom_use(idiom_set)], {}
    for scorer, defaults in DEFAULT_WEIGHTS.items():
        rows = [
            [label, weight, *(1 if name == "bias" else proposal.features[name] for name in defaults)]
            for proposal, label, weight in labelled
            if proposal.scorer == scorer
        ]
        table, prior = np.array(rows, float).reshape(-1, 2 + len(defaults)), np.array(list(defaults.values()), float)
        weights = _fit_logistic_regression(table[:, 2:], table[:, 0], table[:, 1], prior)
        fitted[scorer] = dict(zip(defaults, weights.round(2).tolist(), strict=True))
    return fitted


def _label_by_members(dev_set: DevSet) -> Iterator[_LabelledProposal]:
    for example, proposal in _iter_proposals(dev_set):
        if frozenset(proposal.members) not in example.gold_expressions:
            yield proposal, False, 1
        else:
            yield proposal, True, _PARTICLE_MISS_COST if proposal.scorer == "particle" else _MISS_COST


def _label_by_idiom_use(dev_set: DevSet) -> Iterator[_LabelledProposal]:
    for example, proposal in _iter_proposals(dev_set):
        is_idiom = proposal.group == ExpressionGroup.PHRASE and not proposal.features["is_light"]
        if is_idiom and covers_idiom(example, [frozenset(proposal.members)]):
            if not example.sentence.meta["is_figurative"]:
                yield proposal, False, _LITERAL_USE_COST
            elif proposal.pattern:  # MAGPIE's members are approximate, so it cannot confirm those that the links chose
                yield proposal, True, _MISS_COST


def _iter_proposals(dev_set: DevSet) -> Iterator[tuple[AlignedExample, Proposal]]:
    lexicon = ExpressionLexicon()
    for sentence, predictions in dev_set:
        example, analysis = AlignedExample(sentence), WordAnalysis(sentence.words, sentence.spans, predictions)
        for candidate in (each for prediction in predictions for each in prediction.candidates if each.verb_logit > 0):
            lemma = lemmatize_word(analysis.words[candidate.word_index])
            yield from ((example, proposal) for proposal in propose_expressions(analysis, candidate, lemma, lexicon))


def _fit_logistic_regression(
    features: NDArray[np.float64],
    labels: NDArray[np.float64],
    sample_weights: NDArray[np.float64],
    prior: NDArray[np.float64],
) -> NDArray[np.float64]:
    def compute_loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits, deviations = features @ weights, weights - prior
        loss = sample_weights @ (np.logaddexp(0, logits) - labels * logits) + _PRIOR_WEIGHT * deviations @ deviations
        return loss, (sample_weights * (expit(logits) - labels)) @ features + 2 * _PRIOR_WEIGHT * deviations

    return np.asarray(minimize(compute_loss, prior, jac=True).x)
