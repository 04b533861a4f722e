"""Run the teachers on text once, and store their mean outputs per word, so that any tokenizer can learn from them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from metaverb.files import write_atomically
from metaverb.inference.labels import CONVENTIONS
from metaverb.modeling.model import MetaverbModel
from metaverb.training.dataset import BatchEncoder, Dataset, iter_batches
from metaverb.training.recipe import DistillationConfig
from metaverb.training.targets import NamedTensors, Targets, average_teacher_outputs

# Progress is saved after this many windows.
CHUNK_WINDOWS = 20_000
_PROGRESS_FILENAME = "window_count.txt"
_MAX_BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}
_FLOAT_OUTPUTS = ("metaphor", "presence", "novelty")
# Probabilities are stored in a byte. Over a window's words, only the largest few are.
_DENSE_OUTPUTS, _SPARSE_OUTPUTS = ("category", "upos", "relation", "supersense"), ("links", "arcs")
_MAX_BYTE = 255
_SPARSE_SIZE = 5
# By convention: the weights of its verb, particle, preposition and phrase logits. Those that its corpus does not
# annotate completely are not distilled.
_CONVENTION_WEIGHTS = {
    "metaverb": (0, 1, 1, 1),
    "parseme": (1, 1, 1, 1),
    "streusle": (0.3, 0.3, 0.5, 0.5),
    "ewt": (0.3, 0.3, 0, 0),
    "vua": (0, 0.5, 0, 0),
    "wordnet": (0, 0, 0.5, 0),
}
_PRESENCE_WEIGHTS = torch.tensor([_CONVENTION_WEIGHTS.get(name, (0, 0, 0, 0)) for name in CONVENTIONS])


def compress_targets(targets: NamedTensors) -> dict[str, Tensor]:
    """Return the teachers' `targets` in about 200 bytes per word."""
    labels = {name: targets[name].half() for name in _FLOAT_OUTPUTS}
    labels |= {name: _quantize_probabilities(targets[name]) for name in _DENSE_OUTPUTS}
    for name in _SPARSE_OUTPUTS:
        values, indices = functional.pad(targets[name], (0, _SPARSE_SIZE)).topk(_SPARSE_SIZE)
        labels[name] = _quantize_probabilities(values)
        labels[f"{name}_indices"] = (indices * (labels[name] > 0)).to(torch.uint8)
    return labels


def decompress_targets(labels: NamedTensors) -> Targets:
    """Return the targets for a batch of `labels` from `compress_targets`."""
    word_count = labels["metaphor"].shape[1]
    targets = {name: labels[name].float() for name in _FLOAT_OUTPUTS}
    targets |= {name: labels[name] / _MAX_BYTE for name in _DENSE_OUTPUTS}
    for name in _SPARSE_OUTPUTS:
        # Padding holds the labels of another window, whose indices may be out of range.
        values, indices = labels[name] / _MAX_BYTE, labels[f"{name}_indices"].long().clamp(max=word_count - 1)
        targets[name] = values.new_zeros(*values.shape[:-1], word_count).scatter_add_(-1, indices, values)
    return targets | {"presence_weight": _PRESENCE_WEIGHTS.to(labels["presence"].device)}


def _quantize_probabilities(probabilities: Tensor) -> Tensor:
    return (probabilities * _MAX_BYTE).round().clamp(0, _MAX_BYTE).to(torch.uint8)


def read_labelled_window_count(directory: Path) -> int:
    """Return how many windows `label_dataset` has finished in `directory`."""
    path = directory / _PROGRESS_FILENAME
    return int(path.read_bytes()) if path.exists() else 0


def load_labels(dataset: Dataset, directory: Path) -> Dataset:
    """Return `dataset` with the labels that `label_dataset` wrote to `directory`, mapped from the disk."""
    return replace(dataset, labels={path.stem: np.load(path, mmap_mode="r") for path in directory.glob("*.npy")})


@torch.inference_mode()
def label_dataset(
    dataset: Dataset, teachers: Sequence[MetaverbModel], config: DistillationConfig, directory: Path
) -> None:
    """Write the teachers' labels as an .npy file each, or resume doing so.

    Args:
        dataset: The text.
        teachers: Models in evaluation mode, on one device.
        config: The temperatures.
        directory: The output directory, which is created if necessary.
    """
    directory.mkdir(exist_ok=True)
    device, window_count = teachers[0].device, len(dataset.lengths)
    tokenizers = {teacher.tokenizer.json: teacher.tokenizer for teacher in teachers}
    encoders = {key: BatchEncoder(dataset, tokenizer) for key, tokenizer in tokenizers.items()}
    token_counts = np.max([encoder.token_counts for encoder in encoders.values()], axis=0)
    max_tokens = _MAX_BATCH_TOKENS.get(device.type, _MAX_BATCH_TOKENS["cpu"])
    arrays: dict[str, np.memmap[Any, Any]] = {}
    first_index = read_labelled_window_count(directory)

    def store_values(name: str, word_indices: NDArray[np.int64], values: NDArray[Any]) -> None:
        if name not in arrays:
            mode, shape = "r+" if first_index else "w+", (len(dataset.word_ids), *values.shape[1:])
            arrays[name] = np.lib.format.open_memmap(directory / f"{name}.npy", mode, values.dtype, shape)
        arrays[name][word_indices] = values

    with tqdm(desc="labelling", total=window_count, initial=first_index, leave=False, disable=None) as progress:
        for start in range(first_index, window_count, CHUNK_WINDOWS):
            stop = min(start + CHUNK_WINDOWS, window_count)
            for batch in iter_batches(np.arange(start, stop), token_counts, max_tokens):
                inputs = {
                    key: [torch.from_numpy(array).to(device) for array in encoder.encode_batch(batch)]
                    for key, encoder in encoders.items()
                }
                outputs = [teacher(*inputs[teacher.tokenizer.json]) for teacher in teachers]
                targets = average_teacher_outputs(outputs, config.metaphor_temperature, config.presence_temperature)
                word_indices, mask = dataset.get_word_indices(batch)
                for name, values in compress_targets(targets).items():
                    store_values(name, word_indices[mask], values.cpu().numpy()[mask])
                progress.update(len(batch))
            for array in arrays.values():
                array.flush()
            with write_atomically(directory / _PROGRESS_FILENAME) as temporary_path:
                temporary_path.write_bytes(b"%d" % stop)
