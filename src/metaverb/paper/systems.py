"""What can be run on PVTM: the paper's classifier, metaverb's model, and no model at all."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from metaverb.inference.batching import run_inference
from metaverb.inference.labels import CONVENTIONS
from metaverb.inference.outputs import sigmoid
from metaverb.inference.torch_backend import TorchBackend
from metaverb.modeling.model import EncoderModel
from metaverb.paper.classifier import TokenClassifier
from metaverb.paper.pvtm import Sample
from metaverb.training.examples import Example, create_example
from metaverb.training.initialization import initialize_model
from metaverb.training.loop import TrainingSetup
from metaverb.training.recipe import MultitaskRecipe, PaperRecipe
from metaverb.training.setups import create_gold_setup
from metaverb.units import EXPRESSION_GROUPS

# Per sample: [threshold, word] probabilities. A word gets the label 1 if any of them reaches its row's threshold.
type Predictions = list[NDArray[np.float64]]

_CONVENTION_INDEX = CONVENTIONS.index("metaverb")


class System(NamedTuple):
    """A model with the means to train it and to run it."""

    model: EncoderModel
    create_setup: Callable[[], TrainingSetup[Any]]
    predict: Callable[[Sequence[Sample]], Predictions]


def predict_every_target(samples: Sequence[Sample]) -> Predictions:
    """Give every member of a target in `samples` the probability 1."""
    return [np.array([sample.in_target], float) for sample in samples]


def create_paper_system(recipe: PaperRecipe, train_samples: Sequence[Sample]) -> System:
    """Create the paper's classifier from `recipe`, to be trained on `train_samples`."""
    torch.manual_seed(recipe.seed)
    model = TokenClassifier(recipe)

    def batch_by_length(samples: Sequence[Sample]) -> list[tuple[Sample, ...]]:
        ordered = sorted(samples, key=lambda sample: sum(map(len, map(model.tokenizer.encode_word, sample.words))))
        return list(batched(ordered, recipe.batch_size, strict=False))

    def sample_epoch(epoch_index: int) -> list[tuple[Sample, ...]]:
        rng = random.Random(f"{recipe.seed} {epoch_index}")
        batches = batch_by_length(rng.sample(train_samples, len(train_samples)))
        return rng.sample(batches, len(batches))

    def create_setup() -> TrainingSetup[Sequence[Sample]]:
        parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
        optimizer = torch.optim.Adam(parameters, recipe.learning_rate, fused=True)
        epochs = list(map(sample_epoch, range(recipe.epochs)))
        return TrainingSetup(epochs, model.compute_loss, optimizer, recipe.seed, recipe.warmup_epochs / recipe.epochs)

    def predict(samples: Sequence[Sample]) -> Predictions:
        rows = {
            id(sample): row
            for batch in batch_by_length(samples)
            for sample, row in zip(batch, model.predict_probabilities(batch), strict=True)
        }
        return [np.array([rows[id(sample)]]) for sample in samples]

    return System(model, create_setup, predict)


def create_multitask_system(recipe: MultitaskRecipe, train_samples: Sequence[Sample]) -> System:
    """Create metaverb's model from `recipe`, to be trained on `train_samples`.

    Its metaphor head classifies a single verb, and its expression heads a combination.
    """
    model = initialize_model(recipe, analysis=False)

    def predict(samples: Sequence[Sample]) -> Predictions:
        sentences = [sample.words for sample in samples]
        outputs = run_inference(sentences, model.tokenizer, TorchBackend(model), ["metaphor", "presence"])
        predictions = []
        for sample, windows in zip(samples, outputs, strict=True):
            logits = [
                (values["metaphor"][column], values["presence"][column, _CONVENTION_INDEX, 1:].max())
                for window, values in windows
                for column in (index - window.context_range.start for index in window.output_range)
            ]
            predictions.append(probabilities := np.zeros((2, len(sample.words))))
            for target in sample.targets:
                row = int(len(target.members) > 1)
                np.maximum.at(probabilities[row], list(target.members), sigmoid(float(logits[target.head][row])))
        return predictions

    return System(model, partial(create_gold_setup, model, map(_convert_sample, train_samples), recipe), predict)


def _convert_sample(sample: Sample) -> Example:
    example = create_example(sample.words, _CONVENTION_INDEX)
    for target in sample.targets:
        example.labels["presence"][target.head, 0] = 1
        if len(target.members) == 1:
            example.labels["metaphor"][target.head] = target.label
        if sample.source == "parseme":
            example.labels["presence"][target.head, 1:] = 0
    for target in sample.targets:
        if target.type in EXPRESSION_GROUPS and len(target.members) > 1:
            example.set_expression(target.head, target.type, target.members)
    return example
