"""Model outputs for a given tree, so that decoding tests do not depend on a model."""

import numpy as np

from metaverb.document import Sentence
from metaverb.inference.decoder_config import DecoderConfig
from metaverb.inference.decoding import Decoder
from metaverb.inference.labels import ANALYSIS_OUTPUTS, CATEGORIES, EXPRESSION_OUTPUTS, RELATIONS
from metaverb.inference.windows import Window
from metaverb.lexicon.user_expressions import read_user_expressions
from metaverb.lexicon.verbal_expressions import ExpressionLexicon
from metaverb.parts_of_speech import ALL_POS, UPOS_TAGS
from metaverb.units import EXPRESSION_GROUPS


def create_outputs(word_count, fill, has_tagger=True):
    """Return the outputs for one window, without the batch axis. `fill` creates an array from a shape."""
    labels = EXPRESSION_OUTPUTS | (ANALYSIS_OUTPUTS if has_tagger else {})
    outputs = {
        name: fill((word_count, *(word_count if axis == "word" else len(axis) for axis in axes))).astype(np.float32)
        for name, axes in labels.items()
    }
    outputs["links"] -= 1e4 * np.eye(word_count, dtype=np.float32)[:, None]
    return outputs


def reduce_window(reduce, outputs, context_range=None, output_range=None):
    context_range = context_range or range(len(outputs["metaphor"]))
    window = Window(context_range, output_range or context_range, [], [])
    return reduce([window], {name: values[None] for name, values in outputs.items()})[0]


def create_tree_outputs(tree, linked=(), figurative=False, presence=-3):
    """Return the words of `tree`, and outputs that predict it.

    Args:
        tree: "word/UPOS/head/relation" per word, with heads counted from 1.
        linked: The head, the category and the other members of each expression that the model predicts.
        figurative: Whether every word is metaphorical.
        presence: The logit that a word heads any other expression.
    """
    words, tags, heads, relations = zip(*(token.split("/") for token in tree.split()), strict=True)
    outputs = create_outputs(len(words), lambda shape: np.full(shape, -3))
    for index, (tag, head, relation) in enumerate(zip(tags, heads, relations, strict=True)):
        outputs["upos"][index, UPOS_TAGS.index(tag)] = outputs["relation"][index, RELATIONS.index(relation)] = 9
        outputs["arcs"][index, int(head) - 1 if int(head) else index] = 9
    outputs["metaphor"][:], outputs["presence"][..., 1:] = 4 if figurative else -4, presence
    for head, category, members in linked:
        group = EXPRESSION_GROUPS[category]
        outputs["presence"][head, :, 1 + group] = outputs["category"][head, CATEGORIES.index(category)] = 4
        outputs["links"][head, group, members] = 4
    return words, outputs


def decode_outputs(decoder, words, outputs):
    prediction = reduce_window(decoder.reduce_outputs, outputs)
    return decoder.decode_sentence(Sentence.from_words(words), words, [prediction], ALL_POS)


def decode_tree(tree, linked=(), figurative=False, presence=-3, user_expressions=()):
    lexicon = ExpressionLexicon(read_user_expressions(user_expressions))
    decoder = Decoder(DecoderConfig(), True, lexicon)
    return decode_outputs(decoder, *create_tree_outputs(tree, linked, figurative, presence))
