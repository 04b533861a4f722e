"""Choose a model's calibration and thresholds on dev."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from metaverb.datasets.splits import Corpora
from metaverb.evaluation.alignment import AlignedExample
from metaverb.evaluation.expressions import count_expressions
from metaverb.evaluation.metaphors import count_phrasal_metaphors, count_verb_metaphors
from metaverb.evaluation.metrics import Counts, PRFScore
from metaverb.evaluation.syntax import count_lexical_verbs
from metaverb.export.scorer_fitting import fit_scorers
from metaverb.inference.batching import predict_windows, run_inference
from metaverb.inference.decoder_config import DEFAULT_CALIBRATION_KEY, DecoderConfig
from metaverb.inference.decoding import Decoder
from metaverb.inference.outputs import InferenceBackend
from metaverb.inference.predictions import DECODED_OUTPUTS, WindowPrediction, WordAnalysis, reduce_outputs
from metaverb.inference.scorers import DEFAULT_WEIGHTS, ScorerWeights
from metaverb.inference.tokenization import SubwordTokenizer
from metaverb.parts_of_speech import VERB_POS
from metaverb.units import ExpressionGroup, is_word

DEV_SETS = ("vua/dev", "parseme/dev", "ewt/dev")

_SCORER_SETS = ("model-labelled/dev", "magpie/dev")
# At most 0.5, so that the tagger's first choice is always a verb.
_VERB_THRESHOLDS = [0.2, 0.3, 0.4, 0.5]
_LOGIT_BIASES = (0.0, 2.0, 4.0)
_LITERAL_ARGUMENT_PENALTIES = (0.0, 0.5, 1.0, 1.5)
# For a verb, below what any of these thresholds accepts. For an expression of "be", as in `Decoder`.
_MIN_LOGITS = np.array([-6] + [0] * len(ExpressionGroup), np.float32)
# These have enough metaphors for a calibration of their own.
_CALIBRATED_TAGS = ("VERB", "NOUN", "ADJ", "ADV", "ADP", "DET", "PRON")
# The weight of the prior that holds a tag's slope and intercept near those of all words.
_PRIOR_WEIGHT = 5.0

_METRICS: dict[str, tuple[str, Callable[[AlignedExample], Counts]]] = {
    "VUA Verb": ("vua/dev", count_verb_metaphors),
    "VUA phrasal": ("vua/dev", count_phrasal_metaphors),
    "PARSEME": ("parseme/dev", count_expressions),
    "EWT verbs": ("ewt/dev", count_lexical_verbs),
}
# The product is for metaphor first.
_VERB_WEIGHTS = {"VUA Verb": 1, "EWT verbs": 0.5}


class DevSetEvaluator:
    """Runs a model once on the dev sets, on their own words, so that many decoder configurations can be scored.

    Args:
        corpora: The data, with the sets `DEV_SETS`. Without MAGPIE or NLTK's data, scorers are not fitted.
        tokenizer: The model's tokenizer.
        backend: The model. It must have a tagger.
    """

    def __init__(self, corpora: Corpora, tokenizer: SubwordTokenizer, backend: InferenceBackend) -> None:
        self._corpora, self._tokenizer, self._backend = corpora, tokenizer, backend
        self._predictions = {name: self._predict(name) for name in DEV_SETS}
        self._vua_analyses = [
            WordAnalysis(sentence.words, sentence.spans, predictions)
            for sentence, predictions in zip(corpora["vua/dev"], self._predictions["vua/dev"], strict=True)
        ]

    def compute_scores(self, config: DecoderConfig, metric_names: Iterable[str] = _METRICS) -> dict[str, float]:
        """Return the F1 of each of `metric_names` under `config`."""
        decode, scores = cache(partial(self._decode, Decoder(config, has_tagger=True))), {}
        for metric_name in metric_names:
            set_name, count = _METRICS[metric_name]
            scores[metric_name] = round(PRFScore(map(count, decode(set_name))).value, 2)
        return scores

    def count_prediction_changes(self, other: InferenceBackend, config: DecoderConfig) -> tuple[int, int]:
        """Return how many of VUA's dev verbs `other`, another form of the model, decides differently, of how many."""
        sentences = self._corpora["vua/dev"]
        outputs = run_inference([sentence.words for sentence in sentences], self._tokenizer, other, ["metaphor"])
        changes = []
        for sentence, analysis, windows in zip(sentences, self._vua_analyses, outputs, strict=True):
            other_logits = [
                float(values["metaphor"][index - window.context_range.start])
                for window, values in windows
                for index in window.output_range
            ]
            for index in AlignedExample(sentence).gold_verbs:
                scores = (
                    config.calibrate_score(each[index], "VERB") for each in (analysis.metaphor_logits, other_logits)
                )
                changes.append(len({score >= config.metaphor_threshold for score in scores}) > 1)
        return sum(changes), len(changes)

    def tune_decoder(self) -> DecoderConfig:
        """Return the calibration, the scorers' weights and the thresholds that are best on dev."""
        config = DecoderConfig(
            metaphor_threshold=0.4,
            calibration=self._fit_calibration(),
            scorer_weights=self._fit_scorers(),
        )
        # For calibrated scores, the threshold that maximises F1 is half of that F1 (Lipton et al. 2014).
        # On a small dev set this is more stable than the peak of the curve.
        config = replace(
            config, metaphor_threshold=round(self.compute_scores(config, ["VUA Verb"])["VUA Verb"] / 200, 2)
        )
        grids = [
            [replace(config, verb_threshold=threshold, verb_logit_bias=bias) for threshold in _VERB_THRESHOLDS]
            for bias in _LOGIT_BIASES
        ]
        config = self._select_config(grids, _VERB_WEIGHTS)
        # The penalty is for texts whose topic is a source domain, of which dev has few. So it is not tuned for a
        # gain there: it is the largest that loses nothing.
        configs = [replace(config, literal_argument_penalty=penalty) for penalty in _LITERAL_ARGUMENT_PENALTIES]
        scores = [self.compute_scores(each, ["VUA Verb"])["VUA Verb"] for each in configs]
        return [each for each, score in zip(configs, scores, strict=True) if score >= scores[0]][-1]

    def _predict(self, set_name: str) -> list[list[WindowPrediction]]:
        words, reduce = [each.words for each in self._corpora[set_name]], partial(reduce_outputs, _MIN_LOGITS)
        return predict_windows(words, self._tokenizer, self._backend, DECODED_OUTPUTS, reduce)

    def _fit_scorers(self) -> ScorerWeights:
        if any(map(self._corpora.is_missing, _SCORER_SETS)):
            return DEFAULT_WEIGHTS
        return fit_scorers(*(zip(self._corpora[name], self._predict(name), strict=True) for name in _SCORER_SETS))

    def _decode(self, decoder: Decoder, set_name: str) -> list[AlignedExample]:
        return [
            AlignedExample(sentence, decoder.decode_sentence(sentence, sentence.words, predictions, VERB_POS).verbs)
            for sentence, predictions in zip(self._corpora[set_name], self._predictions[set_name], strict=True)
        ]

    def _select_config(self, grids: Sequence[Sequence[DecoderConfig]], weights: Mapping[str, float]) -> DecoderConfig:
        """Smooth each grid's scores first: an isolated peak on a small dev set is noise."""
        ranked: list[tuple[float, DecoderConfig]] = []
        for grid in grids:
            scores = (self.compute_scores(config, weights) for config in grid)
            totals = [sum(weight * each[name] for name, weight in weights.items()) for each in scores]
            ranked += zip(np.convolve(np.pad(totals, 2, mode="edge"), [1, 2, 3, 2, 1], mode="valid"), grid, strict=True)
        return max(ranked, key=lambda pair: pair[0])[1]

    def _fit_calibration(self) -> dict[str, tuple[float, float]]:
        rows = [
            (tag if tag in _CALIBRATED_TAGS else DEFAULT_CALIBRATION_KEY, logit, label)
            for sentence, analysis in zip(self._corpora["vua/dev"], self._vua_analyses, strict=True)
            if sentence.gold
            for word, tag, logit, label in zip(
                analysis.words, analysis.upos, analysis.metaphor_logits, sentence.gold.metaphor, strict=True
            )
            if label is not None and is_word(word)
        ]
        tags, logits, labels = map(np.array, zip(*rows, strict=True))
        overall = fit_platt_scaling(logits, labels, prior=(1, 0))
        keys = (DEFAULT_CALIBRATION_KEY, *_CALIBRATED_TAGS)
        return {key: fit_platt_scaling(logits[tags == key], labels[tags == key], overall) for key in keys}


def fit_platt_scaling(
    logits: NDArray[np.float64], labels: NDArray[np.bool_], prior: tuple[float, float]
) -> tuple[float, float]:
    """Return the slope and intercept under which `logits` best predict `labels`. Few labels keep them near `prior`."""

    def compute_loss(line: NDArray[np.float64]) -> float:
        negative_log_likelihood = np.logaddexp(0, np.where(labels, -1, 1) * (line[0] * logits + line[1])).sum()
        return float(negative_log_likelihood + _PRIOR_WEIGHT * ((line - prior) ** 2).sum())

    slope, intercept = minimize(compute_loss, prior, bounds=[(0.1, 10), (-10, 10)]).x
    return round(float(slope), 4), round(float(intercept), 4)
