"""Proposal, matching and selection on given trees, and then with the bundled model."""

import pickle

import pytest
from fake_outputs import create_tree_outputs, decode_outputs, decode_tree

import metaverb
from metaverb.inference.decoder_config import DecoderConfig
from metaverb.inference.decoding import Decoder
from metaverb.inference.outputs import sigmoid

RAN_INTO = "ran/VERB/0/root into/ADP/3/case it/PRON/1/obl"
BROKE_THE_ICE = "broke/VERB/0/root the/DET/3/det ice/NOUN/1/obj"


def describe_expressions(tree, *arguments, **options):
    verbs = decode_tree(tree, *arguments, **options).verbs
    return [(each.text, each.lemma, each.category) for verb in verbs for each in verb.expressions]


def test_select_expressions_finds_literal_particle_after_long_object():
    tree = (
        "carried/VERB/0/root the/DET/3/det rubble/NOUN/1/obj of/ADP/7/case the/DET/7/det old/ADJ/7/amod "
        "house/NOUN/3/nmod away/ADV/1/advmod"
    )
    sentence = decode_tree(tree, [(0, "VPC.literal", [7])])
    (verb,) = sentence.verbs
    assert (verb.text, verb.category, verb.idiomatic) == ("carried … away", "VPC.literal", False)
    assert not any(sentence.labels)


def test_select_expressions_never_calls_fixed_particle_verb_literal():
    (verb,) = decode_tree("gave/VERB/0/root up/ADP/1/compound:prt", [(0, "VPC.literal", [1])]).verbs
    assert (verb.idiomatic, verb.metaphor) == (True, False)


def test_select_expressions_takes_no_particle_from_number():
    tree = "turned/VERB/0/root over/ADP/1/compound:prt 200/NUM/4/nummod people/NOUN/1/obj away/ADV/1/advmod"
    assert describe_expressions(tree, [(0, "VPC.full", [1, 4])]) == [("turned … away", "turn away", "VPC.full")]


def test_select_expressions_takes_no_particle_from_fixed_adverbial():
    assert (
        describe_expressions("left/VERB/0/root right/ADV/3/advmod away/ADV/1/advmod", [(0, "VPC.literal", [2])]) == []
    )


def test_select_expressions_decides_prepositional_verb_in_context():
    assert describe_expressions(RAN_INTO, presence=-2) == []
    assert describe_expressions(RAN_INTO, [(0, "IAV", [1])]) == [("ran into", "run into", "IAV")]


def test_select_expressions_allows_adverb_before_preposition():
    tree = "relies/VERB/0/root heavily/ADV/1/advmod on/ADP/4/case us/PRON/1/obl"
    assert describe_expressions(tree, [(0, "IAV", [2])]) == [("relies … on", "rely on", "IAV")]


def test_select_expressions_takes_no_preposition_from_infinitive():
    assert describe_expressions("came/VERB/0/root to/PART/3/mark help/VERB/1/advcl", [(0, "IAV", [1])]) == []


def test_select_expressions_reports_phrasal_prepositional_verb_whole():
    tree = "look/VERB/0/root forward/ADV/1/advmod to/ADP/4/case it/PRON/1/obl"
    assert describe_expressions(tree, [(0, "VPC.full", [1]), (0, "IAV", [1, 2])]) == [
        ("look forward to", "look forward to", "IAV")
    ]


def test_select_expressions_decides_idiom_in_context():
    assert describe_expressions(BROKE_THE_ICE, presence=-2) == []
    assert describe_expressions(BROKE_THE_ICE, [(0, "VID", [2])]) == [("broke the ice", "break the ice", "VID")]


@pytest.mark.parametrize(
    ("tree", "text", "lemma"),
    [
        (
            "The/DET/2/det ice/NOUN/4/nsubj:pass was/AUX/4/aux:pass broken/VERB/0/root",
            "The ice … broken",
            "break the ice",
        ),
        ("strings/NOUN/0/root she/PRON/3/nsubj pulled/VERB/1/acl:relcl", "strings … pulled", "pull strings"),
        ("broke/VERB/0/root the/DET/4/det social/ADJ/4/amod ice/NOUN/1/obj", "broke the … ice", "break the ice"),
        ("pulled/VERB/0/root Al/PROPN/4/nmod:poss 's/PART/2/case leg/NOUN/1/obj", "pulled … leg", "pull someone's leg"),
        ("lost/VERB/0/root her/PRON/3/nmod:poss temper/NOUN/1/obj", "lost her temper", "lose one's temper"),
    ],
)
def test_select_expressions_matches_idiom_variants(tree, text, lemma):
    tags = [token.split("/")[1] for token in tree.split()]
    assert describe_expressions(tree, [(tags.index("VERB"), "VID", [tags.index("NOUN")])]) == [(text, lemma, "VID")]


@pytest.mark.parametrize(("category", "members"), [("VID", [1, 2]), ("VID", [2]), ("LVC.full", [2])])
@pytest.mark.parametrize(("noun", "lemma"), [("lead", "take the lead"), ("blorp", "take blorp")])
def test_select_expressions_gives_one_lemma(category, members, noun, lemma):
    (verb,) = decode_tree(f"took/VERB/0/root the/DET/3/det {noun}/NOUN/1/obj", [(0, category, members)]).verbs
    assert verb.lemma == lemma


@pytest.mark.parametrize("noun", ["care", "blorp"])
def test_select_expressions_keeps_two_uses_apart(noun):
    tree = (
        f"take/VERB/0/root {noun}/NOUN/1/obj of/ADP/4/case us/PRON/1/obl and/CCONJ/6/cc "
        f"take/VERB/1/conj {noun}/NOUN/6/obj of/ADP/9/case them/PRON/6/obl"
    )
    linked = [(head, "VID", [1, 2, 6, 7]) for head in (0, 5)]
    assert describe_expressions(tree, linked) == [(f"take {noun} of", f"take {noun} of", "VID")] * 2


def test_select_expressions_takes_particle_from_parse_alone():
    tree = "slowed/VERB/0/root it/PRON/1/obj down/ADP/1/compound:prt"
    assert [lemma for _, lemma, _ in describe_expressions(tree, presence=-9)] == ["slow down"]


def test_select_expressions_takes_no_member_from_coordinated_verb():
    tree = "blorp/VERB/0/root ice/NOUN/1/obj and/CCONJ/4/cc pull/VERB/1/conj strings/NOUN/4/obj"
    expressions = describe_expressions(tree, [(0, "VID", [1, 4]), (3, "VID", [4])])
    assert [text for text, _, _ in expressions] == ["blorp ice", "pull strings"]


def test_select_expressions_gives_unlisted_idiom_a_dictionary_form():
    tree = "blorps/VERB/0/root her/PRON/3/nmod:poss way/NOUN/1/obj into/ADP/5/case it/PRON/1/obl"
    assert describe_expressions(tree, [(0, "VID", [1, 2, 3])]) == [
        ("blorps her way into", "blorp one's way into", "VID")
    ]


def test_decode_sentence_scores_particle_verb_by_both_words():
    words, outputs = create_tree_outputs("gave/VERB/0/root up/ADP/1/compound:prt", [(0, "VPC.full", [1])])
    outputs["metaphor"][:] = -1, 3
    (verb,) = decode_outputs(Decoder(DecoderConfig(), True), words, outputs).verbs
    assert verb.score == pytest.approx(sigmoid(1), abs=1e-4)


@pytest.mark.parametrize(
    ("line", "tree", "expected"),
    [
        ("break the ice", BROKE_THE_ICE, [("broke the ice", "break the ice", "VID")]),
        ("run into\tIAV", RAN_INTO, [("ran into", "run into", "IAV")]),
        ("spin up\tVPC.semi", "spun/VERB/0/root it/PRON/1/obj up/ADV/1/advmod", [("spun … up", "spin up", "VPC.semi")]),
        ("be on call", "is/AUX/3/cop on/ADP/3/case call/NOUN/0/root", [("is on call", "be on call", "VID")]),
        ("break the ice", "broke/VERB/0/root the/DET/4/det ice/NOUN/4/compound tray/NOUN/1/obj", []),
    ],
)
def test_select_expressions_reports_user_expression_without_model_support(line, tree, expected):
    assert describe_expressions(tree, user_expressions=[line]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He walked back to the hotel.", [("walk back", False)]),
        ("She finally gave the whole idea up.", [("give up", True)]),
        ("How do you put up with the noise?", [("put up with", True)]),
        ("The minister spilled the beans about the deal.", [("spill the beans", True)]),
        ("The children ran into the kitchen.", [("run", False)]),
    ],
)
def test_detector_finds_expressions(detector, text, expected):
    assert [(verb.lemma, verb.idiomatic) for verb in detector(text).verbs] == expected


def test_load_keeps_expressions_in_copies(detector):
    text, extended = "We rotated the tires again.", metaverb.load(expressions=["rotate the tires"])
    assert detector(text).verbs[0].lemma == "rotate"
    assert detector.model_info.hash != extended.model_info.hash
    for copy in (extended, extended.with_threads(1), pickle.loads(pickle.dumps(extended))):
        assert (copy(text).verbs[0].lemma, copy.model_info) == ("rotate the tires", extended.model_info)
