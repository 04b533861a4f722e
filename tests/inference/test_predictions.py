from functools import partial

import numpy as np
import pytest
from fake_outputs import create_tree_outputs, reduce_window

from metaverb.document import Sentence
from metaverb.errors import MetaverbError
from metaverb.inference.labels import CONVENTIONS
from metaverb.inference.predictions import WordAnalysis, reduce_outputs

REDUCE = partial(reduce_outputs, np.zeros(4, np.float32))
TREE = "Go/VERB/0/root back/ADV/1/advmod and/CCONJ/4/cc sleep/VERB/1/conj"


def test_reduce_outputs_keeps_verbs_with_reported_convention():
    _, outputs = create_tree_outputs(TREE)
    outputs["presence"][0, CONVENTIONS.index("metaverb"), 1] = 2
    outputs["presence"][3, CONVENTIONS.index("parseme"), 3] = 1
    candidates = reduce_window(REDUCE, outputs).candidates
    assert [(each.word_index, each.presence) for each in candidates] == [(0, [2, -3, -3]), (3, [-3, -3, -3])]


def test_reduce_outputs_rejects_non_finite_scores():
    _, outputs = create_tree_outputs(TREE)
    outputs["metaphor"][1] = np.nan
    with pytest.raises(MetaverbError, match="not finite"):
        reduce_window(REDUCE, outputs)


def test_word_analysis_joins_overlapping_windows():
    words, outputs = create_tree_outputs(TREE)
    predictions = [
        reduce_window(REDUCE, outputs, range(4), range(3)),
        reduce_window(REDUCE, outputs, range(2, 6), range(3, 6)),
    ]
    words = [*words, "a", "b"]
    analysis = WordAnalysis(words, Sentence.from_words(words).spans, predictions)
    assert [each.word_index for prediction in predictions for each in prediction.candidates] == [0, 5]
    assert analysis.heads == [-1, 0, 3, 2, 5, 2]
    assert analysis.upos == ["VERB", "ADV", "CCONJ", "ADV", "CCONJ", "VERB"]
    assert analysis.dependents[2] == [3, 5]
