from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from fake_outputs import create_tree_outputs, reduce_window

from metaverb.document import Gold, Sentence
from metaverb.export.scorer_fitting import fit_scorers
from metaverb.inference.predictions import reduce_outputs
from metaverb.inference.scorers import DEFAULT_WEIGHTS
from metaverb.text.verbs import create_verb


@pytest.mark.parametrize("is_labelled", [False, True])
def test_fit_scorers_follows_labels_of_proposed_expressions_only(is_labelled):
    words, outputs = create_tree_outputs("slowed/VERB/0/root down/ADP/1/compound:prt", [(0, "VPC.semi", [1])])
    sentence, unknown = Sentence.from_words(words), (None, None)
    verb = create_verb(words, sentence.spans, 0, [("VPC.semi", [0, 1])] * is_labelled)
    sentence = replace(sentence, verbs=(verb,), gold=Gold(unknown, unknown, unknown))
    weights = fit_scorers([(sentence, [reduce_window(partial(reduce_outputs, np.zeros(4)), outputs)])] * 200)
    assert [name for name in weights if weights[name] != DEFAULT_WEIGHTS[name]] == ["particle"]
    assert (weights["particle"]["presence"] > DEFAULT_WEIGHTS["particle"]["presence"]) == is_labelled
