"""Every output from one encoder pass: metaphor, expressions, part of speech, parse, supersense and novelty."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from metaverb.inference.labels import (
    ANALYSIS_OUTPUTS,
    CATEGORIES,
    CONVENTIONS,
    EXPRESSION_OUTPUTS,
    RELATIONS,
    SUPERSENSES,
    OutputLabels,
)
from metaverb.parts_of_speech import UPOS_TAGS
from metaverb.units import ExpressionGroup

# Added to the logit of an impossible link or arc. Finite, so that sums over it stay numbers.
MASK_VALUE = -1e4
# The first conventions mark much the same expressions, so they differ by a bias alone.
SHARED_CONVENTION_COUNT = 2
_PRESENCE_SIZE = 1 + len(ExpressionGroup)
_LINK_SIZE = 32
_ARC_SIZE = 64
_CONTRAST_SIZE = 64
_MAX_DISTANCE = 12


@dataclass(frozen=True)
class HeadsConfig:
    """Which optional heads a model has."""

    # The paper's terms of the metaphor logit: a unit against its sentence, and against its input embeddings.
    spv: bool = False
    mip: bool = False
    # The outputs in `metaverb.inference.labels.ANALYSIS_OUTPUTS`.
    analysis: bool = True

    @property
    def output_labels(self) -> OutputLabels:
        """The names of the model's outputs, with the labels of their axes."""
        return EXPRESSION_OUTPUTS | (ANALYSIS_OUTPUTS if self.analysis else {})


class ContrastScorer(nn.Module):
    """Scores how far a unit's meaning in context departs from a reference meaning."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(3 * _CONTRAST_SIZE, _CONTRAST_SIZE)
        self.output = nn.Linear(_CONTRAST_SIZE, 1)

    def forward(self, unit: Tensor, reference: Tensor) -> Tensor:
        """Return a logit per word from two arrays of [window, word, feature]."""
        logits: Tensor = self.output(self.hidden(torch.cat([unit, reference, unit * reference], dim=-1)).relu())
        return logits[..., 0]


class Heads(nn.Module):
    """Linear `projections` of each word's state, then `combine_features`. The export runs the projections in int8.

    Args:
        hidden_size: The width of the encoder's states.
        config: The optional heads.
    """

    def __init__(self, hidden_size: int, config: HeadsConfig) -> None:
        super().__init__()
        self.config = config
        sizes = {
            "metaphor": 1,
            "presence": _PRESENCE_SIZE,
            "convention": (len(CONVENTIONS) - SHARED_CONVENTION_COUNT) * _PRESENCE_SIZE,
            "category": len(CATEGORIES),
            "link_head": len(ExpressionGroup) * _LINK_SIZE,
            "link_member": _LINK_SIZE,
        }
        distances = torch.arange(-_MAX_DISTANCE, _MAX_DISTANCE + 1.0)[:, None]
        # Members start out as likely to follow their verb closely.
        link_bias = -0.4 * distances.abs() - 2 * (distances < 0)
        self.link_distance_bias = nn.Parameter(link_bias.repeat(1, len(ExpressionGroup)))
        self.convention_bias = nn.Parameter(torch.zeros(len(CONVENTIONS), _PRESENCE_SIZE))
        if config.analysis:
            sizes |= {"novelty": 1, "upos": len(UPOS_TAGS), "relation": len(RELATIONS), "supersense": len(SUPERSENSES)}
            sizes |= {"arc_dependent": _ARC_SIZE, "arc_head": _ARC_SIZE}
            self.arc_distance_bias = nn.Parameter(-0.3 * distances.abs())
        if config.spv or config.mip:
            sizes["unit"] = _CONTRAST_SIZE
        if config.spv:
            sizes["sentence"] = _CONTRAST_SIZE
            self.spv = ContrastScorer()
        if config.mip:
            self.embedding_projection = nn.Linear(hidden_size, _CONTRAST_SIZE)
            self.mip = ContrastScorer()
        projections = {name: nn.Linear(hidden_size, size) for name, size in sizes.items()}
        self.feature_sizes = sizes
        self.projections = nn.ModuleDict(projections)
        with torch.no_grad():
            projections["metaphor"].bias.fill_(-2)
            projections["presence"].bias.fill_(-5)[0] = -2
            projections["convention"].weight.zero_()
            projections["convention"].bias.zero_()

    def forward(self, states: Tensor, word_mask: Tensor, embeddings: Tensor | None = None) -> dict[str, Tensor]:
        """Return the named outputs.

        Args:
            states: [window, word, hidden]: the last state of each word's first token.
            word_mask: [window, word]: False for padding.
            embeddings: The input embeddings of the same tokens. Only MIP reads them.
        """
        features = {name: projection(states) for name, projection in self.projections.items()}
        return self.combine_features(features, word_mask, embeddings)

    def combine_features(
        self, features: Mapping[str, Tensor], word_mask: Tensor, embeddings: Tensor | None = None
    ) -> dict[str, Tensor]:
        """Return the named outputs from `features`, the result of each projection. See `forward` for the rest."""
        batch_size, word_count = word_mask.shape
        indices = torch.arange(word_count, device=word_mask.device)
        distances = indices[None, :] - indices[:, None]
        buckets = distances.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE
        padding = torch.where(word_mask, 0.0, MASK_VALUE)[:, None]

        prior = functional.embedding(buckets, self.link_distance_bias) + MASK_VALUE * (distances == 0)[..., None]
        links = (
            _score_pairs(features["link_head"].reshape(batch_size, -1, _LINK_SIZE), features["link_member"]) + padding
        )
        links = links.reshape(batch_size, word_count, len(ExpressionGroup), word_count) + prior.transpose(1, 2)
        # A word heads an expression more readily when some other word fits as a member.
        presence = features["presence"] + functional.pad(links.amax(dim=-1).clamp(min=-10), (1, 0))
        shifts = functional.pad(features["convention"], (SHARED_CONVENTION_COUNT * _PRESENCE_SIZE, 0))
        shifts = shifts.reshape(batch_size, word_count, -1, _PRESENCE_SIZE) + self.convention_bias
        outputs = {
            "metaphor": features["metaphor"][..., 0],
            "presence": presence[:, :, None] + shifts,
            "category": features["category"],
            "links": links,
        }
        if "unit" in features:
            # A unit is the verb plus its particle, weighted by the probability that it has one.
            particle = ExpressionGroup.PARTICLE
            membership = presence[..., 1 + particle, None].sigmoid() * links[:, :, particle].softmax(dim=-1)
            membership = membership.detach() + (distances == 0)
            outputs["metaphor"] = outputs["metaphor"] + self._score_contrasts(
                features, membership, word_mask, embeddings
            )
        if self.config.analysis:
            arcs = _score_pairs(features["arc_dependent"], features["arc_head"]) + padding
            outputs["arcs"] = arcs + functional.embedding(buckets, self.arc_distance_bias)[..., 0]
            outputs["novelty"] = features["novelty"][..., 0]
            outputs |= {name: features[name] for name in ("upos", "relation", "supersense")}
        return outputs

    def _score_contrasts(
        self, features: Mapping[str, Tensor], membership: Tensor, word_mask: Tensor, embeddings: Tensor | None
    ) -> Tensor:
        unit = membership @ features["unit"]
        logits = torch.zeros_like(unit[..., 0])
        if self.config.spv:
            weights = word_mask[:, None] / word_mask.sum(dim=1)[:, None, None]
            logits = logits + self.spv(unit, (weights @ features["sentence"]).expand_as(unit))
        if self.config.mip:
            assert embeddings is not None
            # Input embeddings have no context, so they give the basic meaning without a second pass.
            basic = self.embedding_projection(functional.layer_norm(embeddings, embeddings.shape[-1:]))
            logits = logits + self.mip(unit, membership @ basic)
        return logits


def _score_pairs(queries: Tensor, keys: Tensor) -> Tensor:
    scores: Tensor = queries @ (keys * keys.shape[-1] ** -0.5).transpose(1, 2)
    return scores
