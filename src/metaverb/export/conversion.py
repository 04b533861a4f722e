"""Read model directories of format 3, which hold no float encoder, back into torch."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import safetensors.torch
import torch
from torch import Tensor

from metaverb.export.encoder_graph import get_position_range
from metaverb.export.exporter import ExportedModel, load_scales
from metaverb.export.graph_builder import UINT8_ZERO_POINT, rotate_rows
from metaverb.export.smooth_quant import ActivationScales, iter_module_groups
from metaverb.inference.directory import ADAPTER_FILENAME, CARD_FILENAME, ONNX_FILENAME, ModelDirectory
from metaverb.inference.labels import CATEGORIES
from metaverb.modeling.heads import MASK_VALUE, SHARED_CONVENTION_COUNT, HeadsConfig
from metaverb.modeling.model import MetaverbModel
from metaverb.modeling.pretrained import load_pretrained_encoder
from metaverb.modeling.weights import create_model, load_model

logger = logging.getLogger(__name__)

_HEADS_FILENAME = "heads.safetensors"
# LoRA's alpha was twice its rank.
_ADAPTER_SCALE = 2
_FORMAT_3_MODULES = {
    "as_head": "projections.link_head",
    "as_member": "projections.link_member",
    "meaning": "projections.unit",
    "spv.other": "projections.sentence",
    "mip.other": "embedding_projection",
    **{f"{term}.compare": f"{term}.hidden" for term in ("spv", "mip")},
    **{f"{term}.score": f"{term}.output" for term in ("spv", "mip")},
}


def load_trainable_model(directory: ModelDirectory) -> tuple[MetaverbModel, ActivationScales]:
    """Load `directory` for further training. A model of format 3 keeps the rounding of its int8 graph."""
    if directory.format_version > 3:
        return load_model(directory), load_scales(directory)
    model = create_model(directory)
    model.heads.load_state_dict(rename_format_3_heads(safetensors.torch.load(directory.read_file(_HEADS_FILENAME))))
    graph = onnx.load_from_string(directory.read_file(ONNX_FILENAME)).graph
    return model, _dequantize_encoder(model.encoder, graph)


def convert_adapter(adapter: ModelDirectory, output_directory: Path) -> None:
    """Download the base model of `adapter`, merge the two, and export the result to `output_directory`."""
    recipe, tensors = adapter.training["recipe"], safetensors.torch.load(adapter.read_file(ADAPTER_FILENAME))
    base = recipe["encoder"]
    logger.warning("%s: merging the adapter into %s, once.", adapter.path, base["base"])
    encoder, tokenizer = load_pretrained_encoder(base["base"], base["revision"], base["layers"])
    model = MetaverbModel(encoder, tokenizer, HeadsConfig(**adapter.config["heads"]))

    def select_tensors(prefix: str) -> dict[str, Tensor]:
        return {name.removeprefix(prefix): each.float() for name, each in tensors.items() if name.startswith(prefix)}

    model.heads.load_state_dict(rename_format_3_heads(select_tensors("heads.")))
    factors = select_tensors("encoder.")
    for name, factor in factors.items():
        if ".lora_A." in name:
            weight = encoder.get_submodule(name.partition(".lora_A.")[0]).weight
            weight.data += _ADAPTER_SCALE * factors[name.replace(".lora_A.", ".lora_B.")] @ factor
    channels = {name: each.numpy() for name, each in select_tensors("smoothing/").items()}
    exported = ExportedModel(model, ActivationScales(channels, recipe["fixed_scales"]))
    card = (adapter.path / CARD_FILENAME).read_text(encoding="utf-8")
    training = {**adapter.training, "adapter": adapter.hash}
    exported.save(output_directory, adapter.name, adapter.decoder_config, training, card)


def rename_format_3_heads(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Return the state of `Heads` from `weights`, the heads as format 3 names and shapes them."""
    convention = weights["quirks"][SHARED_CONVENTION_COUNT:].transpose(1, 2).flatten(0, 1)
    state = {
        "link_distance_bias": weights["distance"],
        "convention_bias": weights["conventions"],
        "projections.convention.weight": convention,
        "projections.convention.bias": torch.zeros(len(convention)),
    }
    for part in ("weight", "bias"):
        metaphor, presence, category = weights[f"words.{part}"].tensor_split([1, 1 - len(CATEGORIES)])
        # Format 3 has no category for literal particle verbs.
        literal = torch.full_like(metaphor, MASK_VALUE if part == "bias" else 0)
        columns = metaphor, presence, torch.cat([literal, category])
        names = (f"projections.{name}.{part}" for name in ("metaphor", "presence", "category"))
        state |= dict(zip(names, columns, strict=True))
        modules = _FORMAT_3_MODULES.items()
        state |= {f"{new}.{part}": weights[f"{old}.{part}"] for old, new in modules if f"{old}.{part}" in weights}
    return state


def _dequantize_encoder(encoder: Any, graph: onnx.GraphProto) -> ActivationScales:
    """Fill `encoder` with the weights in `graph`, and return the graph's scales."""
    stored = {constant.name: onnx.numpy_helper.to_array(constant) for constant in graph.initializer}
    weights = {name: stored.get(name, np.zeros(weight.shape)) for name, weight in encoder.state_dict().items()}
    embeddings = "embeddings.word_embeddings"
    weights[f"{embeddings}.weight"] = stored[f"{embeddings}.int8"] * stored[f"{embeddings}.scale"]
    weights["embeddings.position_embeddings.weight"][get_position_range(encoder.config)] = stored["places"]
    channels = {}
    for group in iter_module_groups(encoder.config.num_hidden_layers):
        channels[group[0]] = 1 / stored[f"{group[0]}.smoothing"]
        for name in group:
            integers = stored[f"{name}.int8"]
            integers = integers[..., 0].T if integers.ndim == 3 else integers  # a convolution's
            zero_point = np.float32(UINT8_ZERO_POINT if integers.dtype == np.uint8 else 0)
            matrix = ((integers - zero_point) * stored[f"{name}.scale"]).T
            matrix = rotate_rows(matrix, stored["mixer"]) if "mixer" in stored else matrix
            if f"{name}.outliers" in stored:
                matrix[:, stored[f"{name}.neurons"]] = stored[f"{name}.outliers"].T
            weights[f"{name}.weight"] = matrix / channels[group[0]]
    encoder.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})
    return ActivationScales(channels, is_static="mixer" not in stored)
