"""The thresholds and the calibration that turn a model's logits into decisions. All are chosen on dev."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from metaverb.inference.outputs import sigmoid
from metaverb.inference.scorers import DEFAULT_WEIGHTS, ScorerWeights
from metaverb.units import ExpressionGroup

DEFAULT_CALIBRATION_KEY = "default"
_MAX_LOGIT_BIAS = 20
_FORMAT_3_KEYS = {
    "metaphor": "metaphor_threshold",
    "verb": "verb_threshold",
    "expression": "expression_thresholds",
    "verb_lift": "verb_logit_bias",
    "particle_lift": "particle_logit_bias",
}


@dataclass(frozen=True)
class DecoderConfig:
    """Thresholds are probabilities."""

    metaphor_threshold: float = 0.5
    verb_threshold: float = 0.5
    # For a model without a tagger, by group: for the probability of an expression with exactly these members.
    expression_thresholds: tuple[float, ...] = (0.5,) * len(ExpressionGroup)
    # What a metaphor score of 1 adds to the verb and particle logits. To miss a metaphor costs more than to miss a
    # literal verb, and a particle that is not meant literally is the one that every corpus agrees on.
    # A model with a tagger has no use for the particle bias.
    verb_logit_bias: float = 0.0
    particle_logit_bias: float = 0.0
    # Subtracted from the metaphor logit of a verb with a literal argument of its own source domain.
    literal_argument_penalty: float = 0.0
    # Platt scaling of the metaphor logit, as slope and intercept, by UPOS tag.
    calibration: Mapping[str, tuple[float, float]] = field(default_factory=lambda: {DEFAULT_CALIBRATION_KEY: (1, 0)})
    # For a model with a tagger: the weights that decide on the proposed expressions.
    scorer_weights: ScorerWeights = field(default_factory=lambda: DEFAULT_WEIGHTS)

    def __post_init__(self) -> None:
        if not 0 <= self.metaphor_threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, not {self.metaphor_threshold}")
        thresholds = (self.verb_threshold, *self.expression_thresholds)
        if len(self.expression_thresholds) != len(ExpressionGroup) or not all(0 < each < 1 for each in thresholds):
            raise ValueError(f"expected a verb threshold and one per expression group, within (0, 1): {thresholds}")
        for name in ("verb_logit_bias", "particle_logit_bias", "literal_argument_penalty"):
            if not 0 <= getattr(self, name) <= _MAX_LOGIT_BIAS:
                raise ValueError(f"{name} must be between 0 and {_MAX_LOGIT_BIAS}, not {getattr(self, name)}")
        is_finite = all(math.isfinite(slope + intercept) for slope, intercept in self.calibration.values())
        if not is_finite or DEFAULT_CALIBRATION_KEY not in self.calibration:
            raise ValueError(f"calibration must be finite and have the key {DEFAULT_CALIBRATION_KEY!r}")
        for name, features in DEFAULT_WEIGHTS.items():
            weights = self.scorer_weights.get(name, {})
            if weights.keys() != features.keys() or not math.isfinite(sum(weights.values())):
                raise ValueError(f"scorer_weights[{name!r}] must have a finite weight for each of {list(features)}")

    @classmethod
    def from_manifest(cls, values: Mapping[str, Any], format_version: int) -> Self:
        """Create the configuration from `values`, the "decoder" entry of a manifest of `format_version`."""
        if format_version == 3:
            calibration = {DEFAULT_CALIBRATION_KEY: (values["slope"], values["intercept"])}
            values = {new: values[old] for old, new in _FORMAT_3_KEYS.items()} | {"calibration": calibration}
        return cls(**{**values, "expression_thresholds": tuple(values["expression_thresholds"])})

    def calibrate_score(self, logit: float, pos: str) -> float:
        """Return the metaphor score of a word with this metaphor `logit` and the UPOS tag `pos`."""
        slope, intercept = self.calibration.get(pos) or self.calibration[DEFAULT_CALIBRATION_KEY]
        # Decisions are taken on the rounded score, so that saved results give the same ones again.
        return round(sigmoid(slope * logit + intercept), 4)
