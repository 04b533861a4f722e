"""The text that the teachers label: the training sentences, and unlabelled text."""

import hashlib
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from metaverb.datasets.held_out import HeldOutFilter
from metaverb.datasets.splits import Corpora
from metaverb.datasets.unlabelled import NLTK_TEXT_NAMES, Words, list_text_files, read_text_file
from metaverb.errors import MetaverbError
from metaverb.inference.tokenization import SubwordTokenizer
from metaverb.training.dataset import Dataset
from metaverb.training.examples import Example
from metaverb.training.recipe import DistillationConfig

# The student sees the sentences that the teachers know best more often: those with scarce labels.
_SCARCE_SAMPLING_RATE = 3
# A word budget takes all of those once it takes this share of the text.
_SCARCE_SELECTION_RATIO = 0.4
_MIN_WORDS = 3
# An automatic transcript also lacks sentence breaks, so this share of the unpunctuated sentences run on.
_RUN_ON_RATIO, _MAX_RUN_ON_SENTENCES = 0.3, 8


def open_texts(names: Sequence[str], corpora: Corpora, text_directory: Path | None) -> list[Iterator[Words]]:
    """Return a lazy reader for each of `names`: a corpus in NLTK's data, or the stem of a file in `text_directory`.

    Raises:
        MetaverbError: A text is missing.
    """
    paths = list_text_files(text_directory) if text_directory else []
    paths_by_name = {path.name.removesuffix(".xz").removesuffix(".txt"): path for path in paths}
    for name in names:
        if name not in paths_by_name and name not in NLTK_TEXT_NAMES:
            raise MetaverbError(
                f"distillation.texts: no {name}.txt or {name}.txt.xz in {text_directory or 'a text directory'}. "
                "Pass --text DIR with that file, or override distillation.texts."
            )
    return [
        read_text_file(paths_by_name[name]) if name in paths_by_name else corpora.read_words(name) for name in names
    ]


def create_text_dataset(
    gold_examples: Iterable[Example],
    texts: Iterable[Iterator[Words]],
    held_out_filter: HeldOutFilter,
    tokenizers: Sequence[SubwordTokenizer],
    config: DistillationConfig,
) -> Dataset:
    """Return the distinct sentences to label, without gold labels.

    Args:
        gold_examples: The teachers' training sentences.
        texts: A result of `open_texts`.
        held_out_filter: Rejects sentences of `texts`.
        tokenizers: Those of the teachers and the student.
        config: The word budget and the punctuation dropout.
    """
    gold = sorted((example for example in gold_examples if example.sampling_rate), key=_is_scarce, reverse=True)
    examples = chain(
        (Example(each.words, sampling_rate=_SCARCE_SAMPLING_RATE if _is_scarce(each) else 1) for each in gold),
        *(_iter_text_examples(text, held_out_filter, config.punctuation_dropout) for text in texts),
    )
    dataset = Dataset.from_examples(_remove_duplicates(examples), tokenizers)
    if config.word_budget is None:
        return dataset
    keys = np.random.default_rng(0).random(len(dataset.lengths))
    order = np.argsort(keys * np.where(dataset.sampling_rates > 1, _SCARCE_SELECTION_RATIO, 1))
    is_selected = np.zeros(len(order), bool)
    is_selected[order[: np.searchsorted(dataset.lengths[order].cumsum(), config.word_budget) + 1]] = True
    return dataset.select_windows(is_selected)


def _is_scarce(example: Example) -> bool:
    return example.sampling_rate >= 1 or (example.sampling_rate > 0.5 and example.has_expression)


def _iter_text_examples(
    sentences: Iterator[Words], held_out_filter: HeldOutFilter, punctuation_dropout: float
) -> Iterator[Example]:
    rng = random.Random(0)
    allowed = (words for words in sentences if len(words) >= _MIN_WORDS and held_out_filter.is_allowed(words))
    for words in allowed:
        if rng.random() >= punctuation_dropout:
            yield Example(words)
        else:
            following_count = rng.randrange(_MAX_RUN_ON_SENTENCES) if rng.random() < _RUN_ON_RATIO else 0
            yield Example([*words, *chain(*islice(allowed, following_count))]).remove_punctuation()


def _remove_duplicates(examples: Iterable[Example]) -> Iterator[Example]:
    digests = set()
    for example in examples:
        digest = hashlib.blake2b(" ".join(example.words).encode(), digest_size=8).digest()
        if digest not in digests:
            digests.add(digest)
            yield example
