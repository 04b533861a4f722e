"""The batches, the loss and the optimizer of a `MetaverbModel`, for each source of targets."""

from collections.abc import Callable, Iterable
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from metaverb.errors import MetaverbError
from metaverb.inference.outputs import IndexArray
from metaverb.modeling.model import MetaverbModel
from metaverb.modeling.pretrained import get_layers
from metaverb.training.dataset import BatchEncoder, Dataset, sample_epoch
from metaverb.training.examples import Example
from metaverb.training.labelling import decompress_targets
from metaverb.training.loop import TrainingSetup
from metaverb.training.losses import DISTILLATION_WEIGHTS, GOLD_WEIGHTS, LossWeights, compute_loss
from metaverb.training.recipe import FineTuningConfig, TrainingArguments
from metaverb.training.targets import NamedTensors, Targets, create_gold_targets, fill_unknown_targets

_EXPRESSION_TARGETS = ("presence", "presence_weight", "category", "links")

# From a batch's labels and the model's inputs for it.
type _TargetFactory = Callable[[NamedTensors, list[Tensor]], Targets]


def create_gold_setup(
    model: MetaverbModel, examples: Iterable[Example], arguments: TrainingArguments
) -> TrainingSetup[IndexArray]:
    """Prepare to train `model` on the gold labels of `examples`, with the settings `arguments`."""
    dataset = Dataset.from_examples(examples, [model.tokenizer])
    return _create_setup(model, dataset, arguments, lambda labels, _: create_gold_targets(labels), GOLD_WEIGHTS)


def create_distillation_setup(
    model: MetaverbModel, dataset: Dataset, arguments: TrainingArguments
) -> TrainingSetup[IndexArray]:
    """Prepare to train `model` on `dataset`, a result of `label_dataset`, with the settings `arguments`."""
    return _create_setup(model, dataset, arguments, lambda labels, _: decompress_targets(labels), DISTILLATION_WEIGHTS)


def create_fine_tuning_setup(
    model: MetaverbModel, examples: Iterable[Example], config: FineTuningConfig
) -> Callable[[], TrainingSetup[IndexArray]]:
    """Prepare to train `model` on `examples`, and on its own present outputs wherever their labels are unknown.

    Returns:
        The `create_setup` of `train_model`. The model is copied now, before a checkpoint can change its weights.
    """
    # The tokenizer's cache cannot be copied.
    original = deepcopy(model, {id(model.tokenizer): model.tokenizer}).eval()
    model.requires_grad_(True)
    if config.trained_layer_count:
        get_layers(model.encoder)[: -config.trained_layer_count].requires_grad_(False)

    @torch.no_grad()
    def create_targets(labels: NamedTensors, inputs: list[Tensor]) -> Targets:
        gold = create_gold_targets(labels)
        targets = fill_unknown_targets(gold, original(*inputs))
        return targets if config.retain_expressions else targets | {name: gold[name] for name in _EXPRESSION_TARGETS}

    def create_setup() -> TrainingSetup[IndexArray]:
        dataset = Dataset.from_examples(examples, [model.tokenizer])
        return _create_setup(model, dataset, config, create_targets, GOLD_WEIGHTS)

    return create_setup


def _create_setup(
    model: MetaverbModel,
    dataset: Dataset,
    arguments: TrainingArguments,
    create_targets: _TargetFactory,
    weights: LossWeights,
) -> TrainingSetup[IndexArray]:
    if not dataset.sampling_rates.any():
        raise MetaverbError("No training sentence is left. Check the recipe's sampling rates and held_out_sets.")
    batch_encoder, device = BatchEncoder(dataset, model.tokenizer), model.device

    def compute_batch_loss(window_indices: IndexArray) -> Tensor:
        inputs = [torch.from_numpy(array).to(device) for array in batch_encoder.encode_batch(window_indices)]
        word_indices, _ = dataset.get_word_indices(window_indices)
        labels = {name: torch.from_numpy(values[word_indices]).to(device) for name, values in dataset.labels.items()}
        targets, word_mask = create_targets(labels, inputs), inputs[1] > 0
        loss = compute_loss(model(*inputs), targets, word_mask, arguments.metaphor_weight, weights)
        return loss / arguments.max_tokens_per_batch

    epochs = _sample_epochs(dataset, batch_encoder.token_counts, arguments)
    optimizer = _create_optimizer(model, arguments)
    schedule = arguments.warmup_ratio, arguments.decay_ratio
    return TrainingSetup(epochs, compute_batch_loss, optimizer, arguments.seed, *schedule)


def _sample_epochs(dataset: Dataset, token_counts: IndexArray, arguments: TrainingArguments) -> list[list[IndexArray]]:
    rng, remaining_tokens = np.random.default_rng(arguments.seed), arguments.token_budget
    epochs: list[list[IndexArray]] = []
    while remaining_tokens > 0 if arguments.token_budget else len(epochs) < arguments.epochs:
        batches = sample_epoch(dataset.sampling_rates, token_counts, arguments.max_tokens_per_batch, rng)
        if arguments.token_budget:
            sizes = np.array([token_counts[batch].sum() for batch in batches], np.int64)
            batches = batches[: np.searchsorted(sizes.cumsum(), remaining_tokens) + 1]
            remaining_tokens -= int(sizes.sum())
        epochs.append(batches)
    return epochs


def _create_optimizer(model: MetaverbModel, arguments: TrainingArguments) -> torch.optim.Optimizer:
    """Also freeze the parameters whose learning rate is 0."""
    rates = dict.fromkeys(model.encoder.parameters(), arguments.learning_rate)
    rates |= dict.fromkeys(model.encoder.embeddings.parameters(), arguments.embedding_learning_rate)
    for depth, layer in enumerate(get_layers(model.encoder)[::-1]):
        rates |= dict.fromkeys(layer.parameters(), arguments.learning_rate * arguments.layer_decay**depth)
    bias_rates = {
        "convention_bias": arguments.convention_learning_rate,
        **dict.fromkeys(("link_distance_bias", "arc_distance_bias"), arguments.distance_learning_rate),
    }
    rates |= {each: bias_rates.get(name, arguments.head_learning_rate) for name, each in model.heads.named_parameters()}
    groups: dict[float, list[nn.Parameter]] = {}
    for parameter, rate in rates.items():
        if parameter.requires_grad_(parameter.requires_grad and rate > 0).requires_grad:
            groups.setdefault(rate, []).append(parameter)
    parameter_groups = [{"params": parameters, "lr": rate} for rate, parameters in groups.items()]
    return torch.optim.AdamW(parameter_groups, betas=(0.9, 0.98), weight_decay=arguments.weight_decay, fused=True)
