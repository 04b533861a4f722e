"""Reduce a batch's outputs to what decoding reads, and present a sentence's windows as one analysis."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaverb.errors import MetaverbError
from metaverb.inference.labels import RELATIONS
from metaverb.inference.outputs import FloatArray, ModelOutputs
from metaverb.inference.windows import Window
from metaverb.parts_of_speech import UPOS_TAGS
from metaverb.units import Span

# The outputs that decoding reads.
DECODED_OUTPUTS = frozenset({"metaphor", "presence", "category", "links", "novelty", "upos", "relation", "arcs"})

_VERB_INDEX, _AUXILIARY_INDEX = UPOS_TAGS.index("VERB"), UPOS_TAGS.index("AUX")
_OTHER_TAG_INDICES = [index for index in range(len(UPOS_TAGS)) if index != _VERB_INDEX]


class VerbCandidate(NamedTuple):
    """The outputs for a word that may be a verb."""

    # In the sentence.
    word_index: int
    # The sentence's words that `links` covers.
    context_range: range
    # Above 0 if the tagger ranks VERB first.
    verb_logit: float
    metaphor_logit: float
    novelty: float | None
    # By expression group: the log odds that the word heads one, in the convention that is reported.
    presence: list[float]
    category: list[float]
    # [expression group, word]
    links: FloatArray


class WindowPrediction(NamedTuple):
    """What decoding keeps of the outputs for one window."""

    window: Window
    candidates: list[VerbCandidate]
    # [metaphor logit and novelty, word] and [tag, relation and head, word]. None if the model has no tagger.
    scores: FloatArray | None
    label_indices: NDArray[np.int8] | None


def reduce_outputs(min_logits: FloatArray, windows: Sequence[Window], outputs: ModelOutputs) -> list[WindowPrediction]:
    """Keep a few numbers per word, and the rest for candidate verbs only, since links grow with a window's square.

    Args:
        min_logits: For a verb and for each expression group, the logit from which a word is a candidate.
        windows: The batch.
        outputs: The model's outputs for it.
    """
    if not np.isfinite(outputs["metaphor"]).all():
        raise MetaverbError("The model gives scores that are not finite. Copy or train the model again.")
    presence, has_tagger = outputs["presence"], "upos" in outputs
    may_head_expression = (presence[:, :, 0, 1:] >= min_logits[1:]).any(axis=-1)
    if has_tagger:
        upos, novelty = outputs["upos"], outputs["novelty"].clip(-1, 1)
        verb_logits = upos[..., _VERB_INDEX] - upos[..., _OTHER_TAG_INDICES].max(axis=-1)
        labels = np.stack([outputs[name].argmax(axis=-1) for name in ("upos", "relation", "arcs")], 1).astype(np.int8)
        scores = np.stack([outputs["metaphor"], novelty], axis=1)
        may_head_expression &= labels[:, 0] == _AUXILIARY_INDEX  # "be in luck"
    else:
        verb_logits = presence[:, :, 0, 0]
    selected = ((verb_logits >= min_logits[0]) | may_head_expression).nonzero()
    candidates: list[list[VerbCandidate]] = [[] for _ in windows]
    for row, column, links, *values in zip(
        *(indices.tolist() for indices in selected),
        outputs["links"][selected],
        verb_logits[selected].tolist(),
        outputs["metaphor"][selected].tolist(),
        novelty[selected].tolist() if has_tagger else [None] * len(selected[0]),
        presence[*selected, 0, 1:].tolist(),
        outputs["category"][selected].tolist(),
        strict=True,
    ):
        context, output_range, *_ = windows[row]
        if (word_index := context.start + column) in output_range:
            candidates[row].append(VerbCandidate._make((word_index, context, *values, links)))
    if not has_tagger:
        return [WindowPrediction(*pair, None, None) for pair in zip(windows, candidates, strict=True)]
    return list(map(WindowPrediction, windows, candidates, scores, labels, strict=True))


class WordAnalysis:
    """The model's predictions for each word of a sentence. Each list is built on first access.

    Args:
        words: The sentence's words, punctuation included.
        spans: Their spans.
        predictions: One per window of the sentence, from a model with a tagger.
    """

    def __init__(self, words: Sequence[str], spans: Sequence[Span], predictions: Sequence[WindowPrediction]) -> None:
        self.words, self.spans, self._predictions = words, spans, predictions

    def get_word_index(self, span: Span) -> int:
        """Return the index of the word with this `span`."""
        return bisect_left(self.spans, span)

    @cached_property
    def lowercase_words(self) -> list[str]:
        """The words in lower case."""
        return list(map(str.lower, self.words))

    @cached_property
    def metaphor_logits(self) -> list[float]:
        """The logits before calibration."""
        return self._concatenate("scores", 0)

    @cached_property
    def novelty(self) -> list[float]:
        """From -1 (conventional) to 1 (novel)."""
        return self._concatenate("scores", 1)

    @cached_property
    def upos(self) -> list[str]:
        """The tagger's first choice."""
        return [UPOS_TAGS[index] for index in self._concatenate("label_indices", 0)]

    @cached_property
    def relations(self) -> list[str]:
        """The dependency relation of each word to its head."""
        return [RELATIONS[index] for index in self._concatenate("label_indices", 1)]

    @cached_property
    def heads(self) -> list[int]:
        """The index of each word's head, or -1 for a root. Each is chosen alone, so they may form a cycle."""
        heads = self._concatenate("label_indices", 2)
        if len(self._predictions) > 1:
            offsets = [window.context_range.start for window, *_ in self._predictions for _ in window.output_range]
            heads = list(map(int.__add__, heads, offsets, strict=True))
        return [-1 if head == index else head for index, head in enumerate(heads)]

    @cached_property
    def dependents(self) -> list[list[int]]:
        """The indices of each word's dependents, in text order."""
        dependents: list[list[int]] = [[] for _ in self.words]
        for index, head in enumerate(self.heads):
            if head >= 0:
                dependents[head].append(index)
        return dependents

    def _concatenate(self, array_name: str, row: int) -> list[Any]:
        values = []
        for prediction in self._predictions:
            context, output = prediction.window[:2]
            values += getattr(prediction, array_name)[
                row, output.start - context.start : output.stop - context.start
            ].tolist()
        return values
