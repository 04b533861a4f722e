"""Words per second through `pipe`, beside the peers and the upper bound; latency, start-up and batch independence.

Run on an idle machine: python benchmarks/speed.py [MODEL...]
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from measurement import COMMAND, count_words, time_call, time_pipe
from peers import RobertaBaseline, measure_upper_bound

import metaverb
from metaverb.datasets.splits import Corpora
from metaverb.inference.onnx_backend import get_cpu_count

SPEECH_PATH = Path(__file__).parent.parent / "examples" / "speech.txt"
# Every system reads a random sample of this size. metaverb also reads whole sets, which fill its batches.
SAMPLE_SIZE = 400
ROUND_COUNT = 3


def time_first_result(model):
    start = time.perf_counter()
    # pip compiles an installation to bytecode. Where that is turned off, a start would mostly measure the compiler.
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": ""}
    command = [COMMAND, "detect", SPEECH_PATH, "-m", model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        process.stdout.readline()
        elapsed = time.perf_counter() - start
        process.stdout.read()
    return elapsed


def print_latency(model, sentences):
    detector, texts, unbatched = metaverb.load(model), [sentence.text for sentence in sentences], []
    latency = statistics.median(time_call(lambda text: unbatched.append(detector(text).verbs), text) for text in texts)
    pairs = zip(unbatched, detector.pipe(texts), strict=True)
    mismatch_count = sum(verbs != document.verbs for verbs, document in pairs)
    startup = statistics.median(time_first_result(model) for _ in range(7))
    print(
        f"{model}: one sentence {1000 * latency:.1f} ms; first result {startup:.2f} s; "
        f"{mismatch_count} of {len(texts):,} sentences differ between a single call and a shuffled batch"
    )


def measure_rates(models, datasets):
    """Return each row's words per second in every round. Rows alternate, since a shared machine's speed drifts."""
    rates, kernel_rates = defaultdict(list), []
    for _ in range(ROUND_COUNT):
        for model in models:
            for name, sentences in datasets.items():
                texts, word_count = [sentence.text for sentence in sentences], count_words(sentences)
                for attribute, label in (("verbs", "verbs"), ("units", "every unit and field")):
                    rates[f"{model}, {name}, {label}"].append(word_count / time_pipe(model, texts, attribute))
                upper_bound, kernel_rate = measure_upper_bound(metaverb.load(model), sentences)
                rates[f"{model}, {name}, upper bound"].append(upper_bound)
                kernel_rates.append(kernel_rate)
    print(f"{statistics.median(kernel_rates) / 1e9:.0f} G int8 multiply-adds per second")
    return rates


def load_sentences_with_verbs(name):
    sentences = [sentence for sentence in Corpora()[name] if any(sentence.gold.is_verb)]
    random.Random(0).shuffle(sentences)
    return sentences


def main(models):
    test_set = load_sentences_with_verbs("vua/test")
    sample = test_set[:SAMPLE_SIZE]
    datasets = {"sample": sample, "test set": test_set, "train set": load_sentences_with_verbs("vua/train")}
    sizes = (f"{name}: {count_words(sentences):,} words" for name, sentences in datasets.items())
    print(f"{get_cpu_count()} cores", *sizes, sep="; ", flush=True)
    for model in models:
        print_latency(model, test_set)
    rates = measure_rates(models, datasets)
    roberta = RobertaBaseline()
    baseline = roberta.measure_pipeline_rate(sample)
    rates["RoBERTa-base pipeline, sample"] = [baseline]
    rates["RoBERTa-base, ONNX int8, sample"] = [roberta.measure_onnx_int8_rate(sample)]
    rates["MelBERT's architecture, sample"] = [roberta.measure_melbert_rate(sample)]
    for name, values in rates.items():
        median = statistics.median(values)
        print(f"| {name} | {median:,.0f} | {min(values):,.0f} to {max(values):,.0f} | {median / baseline:.1f}x |")


if __name__ == "__main__":
    main(sys.argv[1:] or ["fast", "accurate"])
