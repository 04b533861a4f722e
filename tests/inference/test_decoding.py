import numpy as np
import pytest
from fake_outputs import create_outputs, create_tree_outputs, decode_outputs, decode_tree, reduce_window
from hypothesis import given
from hypothesis import strategies as st

from metaverb.document import Sentence
from metaverb.inference.decoder_config import DecoderConfig
from metaverb.inference.decoding import Decoder
from metaverb.inference.scorers import DEFAULT_WEIGHTS
from metaverb.inference.windows import compute_window_ranges
from metaverb.parts_of_speech import ALL_POS, UPOS_TAGS, VERB_POS

PULLED_STRINGS = "He/PRON/2/nsubj pulled/VERB/0/root strings/NOUN/2/obj"
WORDS = ["take", "took", "care", "of", "the", "lead", "up", "back", "look", "into", "his", "is", ",", "over", "200"]


def test_decode_sentence_labels_idiom_only_on_metaphorical_head():
    idiom = [(1, "VID", [2])]
    assert decode_tree(PULLED_STRINGS, idiom).labels == [0, 0, 0]
    assert decode_tree(PULLED_STRINGS, idiom, figurative=True).labels == [0, 1, 0]


def test_decode_sentence_reports_be_only_with_expression():
    tree = "We/PRON/4/nsubj are/AUX/4/cop in/ADP/4/case luck/NOUN/0/root"
    assert decode_tree(tree).verbs == ()
    assert [verb.lemma for verb in decode_tree(tree, [(1, "VID", [2, 3])]).verbs] == ["be in luck"]


def test_decode_sentence_keeps_noun_of_idiom_as_unit_but_not_particle():
    assert [unit.text for unit in decode_tree(PULLED_STRINGS, [(1, "VID", [2])]).other_units] == ["He", "strings"]
    sentence = decode_tree("Come/VERB/0/root back/ADV/1/advmod", [(0, "VPC.literal", [1])])
    assert [unit.text for unit in sentence.units] == ["Come back"]


def test_decode_sentence_explains_units():
    _, verb, noun = decode_tree("He/PRON/2/nsubj burned/VERB/0/root bread/NOUN/2/obj").units
    assert (verb.domain, noun.domain, verb.object.lemma) == ("fire", "food", "bread")
    assert verb.basic_sense


@pytest.mark.parametrize(("figurative", "expected"), [(False, []), (True, ["pulled"])])
def test_decode_sentence_needs_less_evidence_for_metaphorical_verb(figurative, expected):
    words, outputs = create_tree_outputs("a/DET/2/det pulled/ADJ/0/root", figurative=figurative)
    outputs["upos"][1, UPOS_TAGS.index("VERB")] = 8
    sentence = decode_outputs(Decoder(DecoderConfig(verb_logit_bias=2), True), words, outputs)
    assert [verb.text for verb in sentence.verbs] == expected


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30), st.integers(0, 999), st.booleans())
def test_decode_sentence_gives_well_formed_verbs_for_any_outputs(words, seed, has_tagger):
    rng, sentence, windows = np.random.default_rng(seed), Sentence.from_words(words), []
    for ranges in compute_window_ranges([1] * len(words), 12):
        outputs = create_outputs(len(ranges[0]), lambda shape: rng.normal(0, 4, shape), has_tagger)
        if has_tagger:
            outputs["upos"][:, UPOS_TAGS.index("VERB")] += 7
        windows.append((outputs, *ranges))
    decoder = Decoder(DecoderConfig(verb_logit_bias=seed % 3, particle_logit_bias=seed % 5), has_tagger)
    predictions = [reduce_window(decoder.reduce_outputs, *window) for window in windows]
    verbs = decoder.decode_sentence(sentence, words, predictions, ALL_POS if has_tagger else VERB_POS).verbs
    assert [verb.head for verb in verbs] == sorted({verb.head for verb in verbs})
    members = []
    for verb in verbs:
        assert verb.metaphor == (verb.score >= 0.5)
        assert len({expression.spans for expression in verb.expressions}) == len(verb.expressions)
        for expression in verb.expressions:
            assert verb.head in expression.spans
            assert 2 <= len(expression.spans) <= len(verb.spans)
            assert list(expression.spans) == sorted(set(expression.spans) & set(sentence.spans))
            members += [span for span in expression.spans if span != verb.head]
        members += [verb.head] * bool(verb.expressions)
    assert not has_tagger or len(members) == len(set(members))
    predictions = [reduce_window(decoder.reduce_all_outputs, *window) for window in windows]
    targets = decoder.decode_targets(sentence, predictions, [[sentence.word_indices[verb.head]] for verb in verbs])
    for verb, target in zip(verbs, targets.verbs, strict=True):
        # A particle adds to the score, and is not in the target.
        has_particle = has_tagger and any(each.category.startswith("VPC") for each in verb.expressions)
        assert has_particle or target.score == verb.score


def test_decode_targets_gives_listed_lemma():
    words, outputs = create_tree_outputs("took/VERB/0/root the/DET/3/det lead/NOUN/1/obj", [(0, "LVC.full", [2])])
    decoder = Decoder(DecoderConfig(), True)
    prediction = reduce_window(decoder.reduce_all_outputs, outputs)
    (verb,) = decoder.decode_targets(Sentence.from_words(words), [prediction], [[0, 2]]).verbs
    assert (verb.text, verb.lemma) == ("took … lead", "take the lead")


@pytest.mark.parametrize("weights", [{"bias": 1}, {**DEFAULT_WEIGHTS["particle"], "bias": float("nan")}])
def test_decoder_config_rejects_invalid_scorer_weights(weights):
    with pytest.raises(ValueError, match="particle"):
        DecoderConfig(scorer_weights={**DEFAULT_WEIGHTS, "particle": weights})
