from compression import zstd

from metaverb.datasets.model_labelled import LABELS_PATH, compute_sentence_hash, read_model_labelled
from metaverb.inference.labels import CATEGORIES
from metaverb.units import ExpressionGroup

PASSIVE, PLAIN = ["A", "decision", "was", "made"], ["We", "ran"]


def test_read_model_labelled_joins_labels_to_sentences_of_one_split(tmp_path):
    lines = [
        f"dev\tnews\t{compute_sentence_hash(PASSIVE)}\tLVC.full 3 1",
        f"dev\tnews\t{compute_sentence_hash(PLAIN)}",
        f"dev\tnews\t{compute_sentence_hash(['do', "n't", 'give', 'up'])}\tVPC.full 2 3",
        f"test\tnews\t{compute_sentence_hash(['They', 'sat'])}",
    ]
    path = tmp_path / "labels.tsv.zst"
    path.write_bytes(zstd.compress("\n".join(lines).encode()))
    sources = {"news": [["They", "sat"], PASSIVE, ["don't", "give", "up"], PLAIN, PASSIVE]}
    passive, plain = read_model_labelled("dev", sources.get, path)
    assert [(verb.lemma, verb.category, verb.head) for verb in passive.verbs] == [
        ("make decision", "LVC.full", (15, 19))
    ]
    assert (plain.words, plain.verbs, plain.gold.annotated_groups) == (PLAIN, (), frozenset(ExpressionGroup))
    assert set(plain.gold.metaphor) == {None}


def test_packaged_labels_have_known_categories_and_no_shared_sentence():
    rows = [line.split("\t") for line in zstd.decompress(LABELS_PATH.read_bytes()).decode().splitlines()]
    assert len({row[2] for row in rows}) == len(rows)
    assert {label.split()[0] for row in rows for label in row[3:]} == set(CATEGORIES)
