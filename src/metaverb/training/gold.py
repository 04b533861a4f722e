"""A recipe's gold sentences, with their sampling rates and augmentations."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from metaverb.datasets.held_out import HeldOutFilter
from metaverb.datasets.splits import Corpora
from metaverb.document import Sentence
from metaverb.export.calibration import DEV_SETS
from metaverb.inference.labels import CONVENTIONS
from metaverb.training.examples import Example, create_gold_example, shift_particles
from metaverb.training.recipe import TREEBANK_SET, Recipe, SamplingRates

# The corpora whose convention has another name.
_CONVENTIONS_BY_CORPUS = {
    **dict.fromkeys(("magpie", "propbank"), "streusle"),
    "model-labelled": "metaverb",
    "ewt-trees": "ewt",
    "semcor": "wordnet",
    "light-verbs": "framenet",
}


class GoldData:
    """Reads train sets from `corpora` for `recipe`, without the sentences that it holds out."""

    def __init__(self, recipe: Recipe, corpora: Corpora) -> None:
        self._recipe, self._corpora = recipe, corpora
        self._examples: dict[tuple[str, SamplingRates], list[Example]] = {}

    @cached_property
    def held_out_filter(self) -> HeldOutFilter:
        """The filter for all training text. The dev sets that the decoder is tuned on are always held out."""
        names = self._recipe.held_out_sets
        return self._corpora.create_held_out_filter(None if names is None else {*names, *DEV_SETS})

    def load_examples(self, sets: Mapping[str, SamplingRates], auxiliary_rate_factor: float = 1) -> list[Example]:
        """Return the examples of `sets`, with the sampling rates of all but VUA times `auxiliary_rate_factor`."""
        examples = []
        for name, rates in sets.items():
            if (name, rates) not in self._examples:
                self._examples[name, rates] = list(self._iter_examples(name, rates))
            factor = 1 if name == "vua/train" else auxiliary_rate_factor
            examples += [
                replace(each, sampling_rate=factor * each.sampling_rate) for each in self._examples[name, rates]
            ]
        return examples

    def iter_unlabelled_examples(self, sampling_rates: Mapping[str, float]) -> Iterator[Example]:
        """Yield the sentences of each text in `sampling_rates`, by a name that `Corpora.read_words` takes."""
        for name, rate in sampling_rates.items():
            for words in filter(self.held_out_filter.is_allowed, self._corpora.read_words(name)):
                yield Example(words, sampling_rate=rate)

    def load_sentences(self, set_name: str) -> list[Sentence]:
        """Return the sentences of `set_name` that may be trained on."""
        return self.held_out_filter.filter_sentences(self._corpora[set_name])

    def _iter_examples(self, set_name: str, rates: SamplingRates) -> Iterator[Example]:
        corpus_name, rng = set_name.partition("/")[0], random.Random(set_name)
        convention_index = CONVENTIONS.index(_CONVENTIONS_BY_CORPUS.get(corpus_name, corpus_name))
        sentences = self.load_sentences(set_name)
        for sentence, max_rate in zip(sentences, _compute_max_rates(sentences, rates.max_per_idiom), strict=True):
            example = create_gold_example(sentence, convention_index, include_syntax=set_name == TREEBANK_SET)
            rate = rates.with_expression if example.has_expression else rates.without_expression
            example = replace(example, sampling_rate=min(rate, max_rate))
            yield example
            if rng.random() < self._recipe.punctuation_dropout:
                yield example.remove_punctuation()
            if self._recipe.particle_shift_rate and sentence.gold:
                for shifted in shift_particles(example, sentence.gold.dependency_arcs):
                    yield replace(shifted, sampling_rate=self._recipe.particle_shift_rate)


def _compute_max_rates(sentences: Sequence[Sentence], max_per_idiom: float | None) -> list[float]:
    """A few frequent idioms would otherwise be most of MAGPIE."""
    keys = [(sentence.meta.get("idiom"), sentence.meta.get("is_figurative")) for sentence in sentences]
    counts = Counter(keys)
    return [max_per_idiom / counts[key] if max_per_idiom and key[0] else float("inf") for key in keys]
