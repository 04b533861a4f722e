"""Score a detector on the public corpora."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from metaverb.datasets.novelty import NOVELTY_FILE
from metaverb.datasets.splits import Corpora
from metaverb.datasets.vua import GENRES
from metaverb.detector import Detector
from metaverb.document import DocumentChunk, Sentence
from metaverb.evaluation import expressions, metaphors, syntax
from metaverb.evaluation.alignment import AlignedExample, Members, is_discontinuous
from metaverb.evaluation.metrics import AccuracyScore, Counts, PRFScore, Score, SpearmanScore
from metaverb.parts_of_speech import POS_NAMES
from metaverb.text.lemmas import lemmatize_word

logger = logging.getLogger(__name__)

EVALUATION_SETS = {
    "test": ("vua", "moh-x", "parseme", "streusle", "magpie", "model-labelled", "ewt"),
    "dev": ("vua", "parseme", "magpie", "model-labelled", "ewt"),
}
_CATEGORY_PREFIXES = ("VPC", "LVC", "IAV", "VID")

type ScoreRows = Iterator[tuple[str, Score]]


def predict_from_text(detector: Detector, sentences: Sequence[Sentence], pos: str = "verb") -> list[AlignedExample]:
    """Run `detector` on the text of each gold sentence, so that it finds its own sentences, words and units.

    Args:
        detector: The model.
        sentences: Sentences with gold labels.
        pos: The parts of speech of the units to predict.
    """
    documents = detector.pipe((sentence.text for sentence in sentences), pos=pos)
    return [
        AlignedExample(sentence, document.units, sentence.start)
        for sentence, document in zip(sentences, documents, strict=True)
    ]


def predict_targets(detector: Detector, sentences: Sequence[Sentence]) -> list[AlignedExample]:
    """Run `detector` on the gold `sentences`' own words, with their listed verbs as its targets."""
    targets = [[(index,) for index in AlignedExample(sentence).gold_verbs] for sentence in sentences]
    predictions = detector.classify_targets(sentences, targets)
    return [AlignedExample(gold, predicted.verbs) for gold, predicted in zip(sentences, predictions, strict=True)]


def score_decisions(detector: Detector, sentences: Sequence[Sentence]) -> PRFScore:
    """Score `detector` on the `sentences` of a review sheet. It has to find each unit, as it does in use."""
    (chunk,) = detector.pipe([DocumentChunk(tuple(sentences))])
    return PRFScore(
        metaphors.count_reviewed_metaphors(AlignedExample(gold, predicted.units))
        for gold, predicted in zip(sentences, chunk.sentences, strict=True)
    )


def collect_seen_expressions(train_sets: Iterable[Sequence[Sentence]]) -> set[tuple[str, ...]]:
    """Return the multiset of lemmas of each expression in `train_sets`."""
    examples = (AlignedExample(sentence) for sentences in train_sets for sentence in sentences)
    return {example.get_lemmas(members) for example in examples for members in example.gold_expressions}


class Evaluation:
    """Named scores of a detector on one split. Rows for fields that its model lacks are omitted."""

    def __init__(self, detector: Detector, corpora: Corpora, split: str, details: bool = False) -> None:
        """Prepare an evaluation.

        Args:
            detector: The model.
            corpora: The data.
            split: "dev" or "test".
            details: Whether to add rows by genre, part of speech, seen lemma and category.
        """
        self._detector, self._corpora, self._split, self._details = detector, corpora, split, details

    def score_corpus(self, name: str) -> ScoreRows:
        """Yield the title and the score of each row for the corpus `name`, one of `EVALUATION_SETS`."""
        scorers: dict[str, Callable[[Sequence[Sentence]], ScoreRows]] = {
            "vua": self._score_vua,
            "moh-x": partial(self._score_targets, "MOH-X"),
            "parseme": partial(self._score_expressions, "parseme", "PARSEME 1.1"),
            "streusle": partial(self._score_expressions, "streusle", "STREUSLE"),
            "magpie": self._score_magpie,
            "model-labelled": self._score_model_labelled,
            "ewt": self._score_ewt,
        }
        return scorers[name](self._corpora[f"{name}/{self._split}"])

    def _has_field(self, name: str) -> bool:
        return name not in self._detector.missing_fields

    def _score_targets(self, title: str, sentences: Sequence[Sentence]) -> ScoreRows:
        examples = predict_targets(self._detector, sentences)
        yield f"{title}, targets given", PRFScore(map(metaphors.count_verb_metaphors, examples))

    def _score_vua(self, sentences: Sequence[Sentence]) -> ScoreRows:
        examples = predict_from_text(self._detector, sentences, "all" if self._has_field("units") else "verb")
        yield "VUA Verb", PRFScore(map(metaphors.count_verb_metaphors, examples))
        yield from self._score_targets("VUA Verb", sentences)
        yield "VUA phrasal", PRFScore(map(metaphors.count_phrasal_metaphors, examples))
        yield "VUA phrasal verbs found whole", AccuracyScore(map(expressions.check_phrasal_verbs, examples))
        yield "VUA have and do", PRFScore(map(metaphors.count_have_and_do, examples))
        if self._details:
            yield from self._score_verb_subsets(examples)
        if self._has_field("units"):
            yield from self._score_units(examples)
        if self._has_field("novelty"):
            yield from self._score_novelty(examples)

    def _score_verb_subsets(self, examples: Sequence[AlignedExample]) -> ScoreRows:
        for genre in GENRES:
            subset = (example for example in examples if example.sentence.meta["genre"] == genre)
            yield f"VUA Verb, {genre.lower()}", PRFScore(map(metaphors.count_verb_metaphors, subset))
        seen_lemmas = {
            lemmatize_word(sentence.words[sentence.spans.index(verb.head)])
            for sentence in self._corpora["vua/train"]
            for verb in sentence.verbs
            if verb.metaphor is not None
        }
        filters = {"seen": lambda lemma: lemma in seen_lemmas, "unseen": lambda lemma: lemma not in seen_lemmas}
        for name, include_lemma in filters.items():
            counts = (metaphors.count_verb_metaphors(example, include_lemma) for example in examples)
            yield f"VUA Verb, {name} lemmas", PRFScore(counts)

    def _score_units(self, examples: Sequence[AlignedExample]) -> ScoreRows:
        yield "VUA content words", PRFScore(map(metaphors.count_content_metaphors, examples))
        yield "VUA every word", PRFScore(map(metaphors.count_word_metaphors, examples))
        for pos in ("VERB", "NOUN", "ADJ", "ADV", "ADP") if self._details else ():
            counts = (metaphors.count_word_metaphors(example, pos) for example in examples)
            yield f"VUA every word, {POS_NAMES[pos]}s", PRFScore(counts)
        yield "VUA metaphors with a domain", AccuracyScore(map(metaphors.check_domains, examples))

    def _score_novelty(self, examples: Sequence[AlignedExample]) -> ScoreRows:
        if not any(example.gold.novelty for example in examples):
            path = self._corpora.root / NOVELTY_FILE
            logger.warning("%s: no ratings, so novelty is skipped. Run: metaverb data download", path)
            return
        word_counts = Counter(word.lower() for sentence in self._corpora["vua/train"] for word in sentence.words)
        yield "VUA novelty", SpearmanScore(map(metaphors.pair_novelty, examples))
        pairs = (metaphors.pair_rarity(example, word_counts) for example in examples)
        yield "VUA novelty, word frequency baseline", SpearmanScore(pairs)

    def _score_expressions(self, name: str, title: str, sentences: Sequence[Sentence]) -> ScoreRows:
        examples = predict_from_text(self._detector, sentences)
        # PARSEME's own train file includes our dev set, and the shared task counts from that file.
        train_splits = ("train", "dev") if (name, self._split) == ("parseme", "test") else ("train",)
        seen = collect_seen_expressions(self._corpora[f"{name}/{split}"] for split in train_splits)

        def score_subset(include: expressions.ExpressionFilter | None) -> PRFScore:
            return PRFScore(expressions.count_expressions(example, include) for example in examples)

        def count_unseen(example: AlignedExample) -> Counts:
            return expressions.count_expressions(example, lambda members, _: example.get_lemmas(members) not in seen)

        yield f"{title}, MWE-based", score_subset(None)
        yield f"{title}, MWE-based without IAV", score_subset(lambda _, category: category != "IAV")
        yield f"{title}, token-based", PRFScore(map(expressions.count_expression_words, examples))
        yield f"{title}, discontinuous", score_subset(lambda members, _: is_discontinuous(members))
        yield f"{title}, unseen", PRFScore(map(count_unseen, examples))
        for prefix in _CATEGORY_PREFIXES if self._details else ():
            yield f"{title}, {prefix}", score_subset(partial(_has_category_prefix, prefix))

    def _score_magpie(self, sentences: Sequence[Sentence]) -> ScoreRows:
        examples = predict_from_text(self._detector, sentences)
        for name, is_seen in (("seen", True), ("unseen", False)):
            subset = (example for example in examples if example.sentence.meta["is_seen"] == is_seen)
            yield f"MAGPIE, {name} idioms", PRFScore(map(expressions.count_idiom_uses, subset))

    def _score_model_labelled(self, sentences: Sequence[Sentence]) -> ScoreRows:
        examples, title = predict_from_text(self._detector, sentences), "Model-labelled expressions"
        count = partial(expressions.count_expressions, with_literal=True)
        yield title, PRFScore(map(count, examples))
        for prefix in _CATEGORY_PREFIXES if self._details else ():
            yield (
                f"{title}, {prefix}",
                PRFScore(count(each, partial(_has_category_prefix, prefix)) for each in examples),
            )
        yield f"{title}, literal or idiomatic", AccuracyScore(map(expressions.check_idiomaticity, examples))

    def _score_ewt(self, sentences: Sequence[Sentence]) -> ScoreRows:
        examples = predict_from_text(self._detector, sentences)
        yield "EWT lexical verbs", PRFScore(map(syntax.count_lexical_verbs, examples))
        yield "EWT verb lemmas (accuracy)", AccuracyScore(map(syntax.check_verb_lemmas, examples))
        yield "EWT particles joined", AccuracyScore(map(expressions.check_particles, examples))
        # Arguments come from the parse, so a model has both or neither.
        if self._has_field("arguments"):
            yield "EWT subjects and objects", AccuracyScore(map(syntax.check_arguments, examples))
            trees = self._corpora[f"ewt-trees/{self._split}"]
            flags = [syntax.check_parse(tree, self._detector.parse(tree.text)) for tree in trees]
            yield "EWT UPOS", AccuracyScore(tree_flags.upos for tree_flags in flags)
            yield "EWT labelled attachment", AccuracyScore(tree_flags.labelled_attachment for tree_flags in flags)


def _has_category_prefix(prefix: str, _: Members, category: str) -> bool:
    return category.startswith(prefix)
