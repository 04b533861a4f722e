"""Run the exported model in ONNX Runtime."""

import math
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import numpy as np

from metaverb.inference.outputs import Batch, ModelOutputs

# ONNX Runtime starts its telemetry when it is imported, before any call could turn it off.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

CPU_QUOTA_PATH = Path("/sys/fs/cgroup/cpu.max")


def get_cpu_count() -> int:
    """Return the number of cores that the process may use, within a container's CPU quota."""
    count = os.process_cpu_count() or 1
    with suppress(OSError, ValueError):  # no quota
        quota, period = map(int, CPU_QUOTA_PATH.read_text("ascii").split())
        count = min(count, math.ceil(quota / period))
    return count


def create_session_options() -> onnxruntime.SessionOptions:
    """Return the options under which every model runs."""
    options = onnxruntime.SessionOptions()
    # Concurrent batches are faster than one batch split over cores, and no sum depends on the thread count.
    options.intra_op_num_threads = 1
    # The graph is already fused where that is faster.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # A memory plan per batch shape saves little, and a long run accumulates hundreds of them.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return options


class OnnxBackend:
    """The default backend: int8, on the CPU, without padding.

    Args:
        graph: An ONNX model, serialized or as a path.
        threads: How many batches run concurrently. The default is the number of usable cores.
    """

    length_step = 1
    # Every batch reads all the weights, so it needs many rows. More than this are no faster, and take more memory.
    max_batch_tokens = 448

    def __init__(self, graph: bytes | Path, threads: int | None = None) -> None:
        self.threads = threads or get_cpu_count()
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(graph, create_session_options(), ["CPUExecutionProvider"])
        self._output_names = [output.name for output in self._session.get_outputs()]

    def run(self, batch: Batch, output_names: Collection[str]) -> ModelOutputs:
        """Return those of `output_names` that the model has, for `batch`."""
        names = [name for name in self._output_names if name in output_names]
        return dict(zip(names, self._session.run(names, batch._asdict()), strict=True))


class Format3OnnxBackend(OnnxBackend):
    """Runs the graph of a model directory of format 3, which has one array for all per-word logits."""

    def run(self, batch: Batch, output_names: Collection[str]) -> ModelOutputs:
        """Return all outputs for `batch`. "presence" has PARSEME's convention only."""
        inputs = {"pieces": batch.input_ids, "starts": np.pad(batch.word_start_indices, ((0, 0), (0, 2)))}
        logits, links = self._session.run(["logits", "links"], inputs)
        logits = logits[:, :-2]
        return {
            "metaphor": logits[..., 0],
            "presence": logits[..., None, 1:5],
            # It has no category for literal particle verbs.
            "category": np.insert(logits[..., 5:], 0, -np.inf, axis=-1),
            "links": links[:, :-2, :, :-2],
        }
