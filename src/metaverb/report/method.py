"""The report's paragraph on the method, and its references."""

import json
from collections.abc import Container
from importlib.metadata import version

from metaverb.document import ModelInfo
from metaverb.inference.directory import BUNDLED_DIRECTORY, SCORES_FILENAME
from metaverb.io.unit_fields import describe_pos, get_unit_noun
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.statistics.counts import CountTable

# Each with the optional part of the report that cites it.
_REFERENCES = (
    (
        "correction",
        "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., & Zrnic, T. (2023). Prediction-powered "
        "inference. Science, 382(6671), 669–674.",
    ),
    (
        "keyness",
        "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A practical and powerful approach "
        "to multiple testing. Journal of the Royal Statistical Society, Series B, 57(1), 289–300.",
    ),
    (
        None,
        "Do Dinh, E.-L., Wieland, H., & Gurevych, I. (2018). Weeding out conventionalized metaphors: A corpus of novel "
        "metaphor annotations. In Proceedings of EMNLP 2018, 1412–1424.",
    ),
    (
        None,
        "Steen, G. J., Dorst, A. G., Herrmann, J. B., Kaal, A. A., Krennmayr, T., & Pasma, T. (2010). A method for "
        "linguistic metaphor identification: From MIP to MIPVU. Amsterdam: John Benjamins.",
    ),
)
_PART_DESCRIPTIONS = {
    "trend": "Slopes are from weighted least squares on the unbinned values, with the same jackknife.",
    "keyness": "Key items were found by t-tests with the same jackknife, at a false discovery rate of 5% (Benjamini & "
    "Hochberg 1995).",
    "correction": "Corrected rates add the model's errors on a reviewed random sample, scaled up, to its counts "
    "(prediction-powered inference; Angelopoulos et al. 2023); they do not count units that it failed to find.",
}


def describe_method(table: CountTable, filter_description: str, parts: Container[str]) -> list[str]:
    """Return the paragraph in segments, between which the page puts the threshold of its slider.

    Args:
        table: The counts that the report shows.
        filter_description: Sentences on what was filtered.
        parts: Which of "trend", "keyness" and "correction" the report has.
    """
    if (model_info := table.model_info) is None:
        return ["There was no text to analyse."]
    subject = "Verbs" if table.pos == VERB_POS else f"Lexical units ({describe_pos(table.pos)})"
    identification = (
        f"{subject} were identified automatically with metaverb {version('metaverb')} (model {model_info.name}, "
        f"{model_info.hash}), which was trained to follow MIPVU (Steen et al. 2010) and so counts conventional "
        f"metaphors as well as novel ones. A multi-word verb counts once. A {get_unit_noun(table.pos)} was taken as "
        "metaphorical if its score was at least "
    )
    sentences = (
        _describe_accuracy(model_info, table.pos),
        "A source domain is that of the lemma's basic sense in a lexicon, and a topic is the lemma of an argument. "
        "Novelty is the model's prediction of the ratings of Do Dinh et al. (2018).",
        filter_description,
        f"The 95% intervals of the rates come from a jackknife over {table.clustering.plural_name}, and do not cover "
        "the model's own errors.",
        *(description for part, description in _PART_DESCRIPTIONS.items() if part in parts),
    )
    return [identification, ". " + " ".join(filter(None, sentences))]


def list_references(parts: Container[str]) -> list[str]:
    """Return the references of the paragraph that `describe_method` gives for `parts`."""
    return [reference for part, reference in _REFERENCES if part is None or part in parts]


def _describe_accuracy(model_info: ModelInfo, pos: PosSet) -> str:
    test_set, items = ("VUA Verb", "verbs") if pos == VERB_POS else ("VUA every word", "words of all parts of speech")
    for path in BUNDLED_DIRECTORY.glob(f"*/{SCORES_FILENAME}"):
        evaluation = json.loads(path.read_text(encoding="utf-8"))
        if evaluation["model"] == model_info.hash and test_set in evaluation["scores"]:
            return (
                "At its own threshold of {threshold}, on the {n:,} test {items} of the VU Amsterdam Metaphor Corpus, "
                "the model has a precision of {precision}%, a recall of {recall}% and an F1 of {f1} (95% interval "
                "{low} to {high}); its error on other words and other kinds of text may differ."
            ).format(threshold=evaluation["threshold"], items=items, **evaluation["scores"][test_set])
    return "No measured error is on record for this model: 'metaverb evaluate' gives one."
