"""Multi-word verbs in metaverb's own convention, labelled by a language model.

The packaged file holds no text. It is Zstandard-compressed, with a line per sentence and these fields between tabs: the
split, the source, `compute_sentence_hash` of the words, and one field per expression. That field has the category, the
verb's index and the other members' indices, between spaces.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from compression import zstd
from dataclasses import replace
from pathlib import Path

from metaverb.document import Gold, Sentence
from metaverb.text.verbs import create_verb
from metaverb.units import ExpressionGroup

LABELS_PATH = Path(__file__).with_name("model_labelled.tsv.zst")


def compute_sentence_hash(words: Sequence[str]) -> str:
    """Return a hash that changes if `words` are split differently, so that no label is given to the wrong word."""
    return hashlib.blake2b(" ".join(words).encode(), digest_size=6).hexdigest()


def read_model_labelled(
    split: str, read_source: Callable[[str], Iterable[Sequence[str]]], path: Path = LABELS_PATH
) -> Iterator[Sentence]:
    """Yield the labelled sentences that their sources hold.

    Args:
        split: "train", "dev" or "test".
        read_source: Returns the words of each sentence of the source with this name.
        path: The file of labels.
    """
    labels_by_source: dict[str, dict[str, list[str]]] = {}
    for line in zstd.decompress(path.read_bytes()).decode().splitlines():
        line_split, source, sentence_hash, *labels = line.split("\t")
        if line_split == split:
            labels_by_source.setdefault(source, {})[sentence_hash] = labels
    for source, labels_by_hash in labels_by_source.items():
        for words in read_source(source):
            if (sentence_labels := labels_by_hash.pop(compute_sentence_hash(words), None)) is not None:
                yield _create_sentence(words, sentence_labels, source)


def _create_sentence(words: Sequence[str], labels: Iterable[str], source: str) -> Sentence:
    sentence, verbs = Sentence.from_words(words), []
    for category, *fields in map(str.split, labels):
        members = list(map(int, fields))
        verbs.append(create_verb(words, sentence.spans, members[0], [(category, sorted(members))]))
    unknown = (None,) * len(words)
    gold = Gold(unknown, unknown, unknown, annotated_groups=frozenset(ExpressionGroup))
    return replace(sentence, verbs=tuple(verbs), gold=gold, meta={"source": source})
