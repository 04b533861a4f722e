"""From the model's predictions for a sentence to its lexical units."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from metaverb.document import Sentence
from metaverb.inference.arguments import find_arguments
from metaverb.inference.decoder_config import DecoderConfig
from metaverb.inference.expressions import categorize_members, decode_expressions
from metaverb.inference.outputs import to_logit
from metaverb.inference.predictions import VerbCandidate, WindowPrediction, WordAnalysis, reduce_outputs
from metaverb.inference.selection import ExpressionSelector
from metaverb.inference.selectional_preference import satisfies_selectional_preference
from metaverb.lexicon.senses import get_basic_sense
from metaverb.lexicon.verbal_expressions import ExpressionLexicon
from metaverb.parts_of_speech import VERB_POS, PosSet, is_lexical_verb
from metaverb.text.lemmas import lemmatize_word
from metaverb.text.verbs import ExpressionIndices, LemmatizedExpression, create_verb
from metaverb.units import EXPRESSION_GROUPS, ExpressionGroup, LexicalUnit, Span, Verb, is_word

# For a word that became no verb, or that has a letter or a digit.
_REPLACEMENT_TAGS = {"VERB": "AUX", "PUNCT": "X"}
# At this metaphor logit a verb is clearly literal. No penalty goes below it, so most verbs' arguments are not read.
_LITERAL_LOGIT = -2.0


class Decoder:
    """Builds units. Verbs are built at once; other units, senses and arguments on first access.

    Args:
        config: The thresholds and the calibration.
        has_tagger: Whether the model predicts parts of speech, a parse and novelty.
        lexicon: It proposes expressions, if the model has a tagger. The default is the packaged one.
    """

    def __init__(self, config: DecoderConfig, has_tagger: bool, lexicon: ExpressionLexicon | None = None) -> None:
        self.config, self._has_tagger = config, has_tagger
        lexicon = lexicon or ExpressionLexicon()
        self._min_logits = [to_logit(each) for each in (config.verb_threshold, *config.expression_thresholds)]
        self._selector = ExpressionSelector(config.scorer_weights, lexicon)
        # The `Reducer`s for `decode_sentence` and `decode_targets`.
        min_logits = np.array(self._get_min_logits(score=1), np.float32)
        if has_tagger:
            # These only decide whether an auxiliary "be" is considered as the head of an expression.
            min_logits[1:] = -np.inf if "be" in lexicon.user_entries else 0
        self.reduce_outputs = partial(reduce_outputs, min_logits)
        self.reduce_all_outputs = partial(reduce_outputs, np.full(len(self._min_logits), -np.inf, np.float32))

    def decode_sentence(
        self, sentence: Sentence, words: Sequence[str], predictions: Sequence[WindowPrediction], pos: PosSet
    ) -> Sentence:
        """Return `sentence` with its verbs, and with its other units whose tag is in `pos`.

        Args:
            sentence: Its units and gold labels are replaced.
            words: Its words.
            predictions: One per window, from `reduce_outputs`.
            pos: The selected parts of speech.
        """
        analysis = WordAnalysis(words, sentence.spans, predictions)
        candidates = [candidate for prediction in predictions for candidate in prediction.candidates]
        verbs = tuple((self._decode_tagged_verbs if self._has_tagger else self._decode_verbs)(analysis, candidates))
        other_units = () if pos == VERB_POS else partial(self._decode_other_units, analysis, pos)
        return sentence.copy_with(verbs=verbs, other_units=other_units, gold=None, is_filtered=False)

    def decode_targets(
        self, sentence: Sentence, predictions: Sequence[WindowPrediction], targets: Sequence[Sequence[int]]
    ) -> Sentence:
        """Return `sentence` with `targets` as its only verbs. A target's head is its most verb-like member.

        Args:
            sentence: Its units and gold labels are replaced.
            predictions: One per window, from `reduce_all_outputs`.
            targets: The word indices of each unit.
        """
        analysis = WordAnalysis(sentence.words, sentence.spans, predictions)
        candidates = [candidate for prediction in predictions for candidate in prediction.candidates]
        members_by_head: dict[int, list[tuple[int, ...]]] = {}
        for members in sorted({tuple(sorted(set(target))) for target in targets}):
            members_by_head.setdefault(max(members, key=lambda index: candidates[index].verb_logit), []).append(members)
        verbs = []
        for head, member_sets in sorted(members_by_head.items()):
            candidate = candidates[head]
            expressions = [self._describe_target(analysis, candidate, each) for each in member_sets if len(each) > 1]
            score = self._score_verb(analysis, candidate, _find_particle(expressions) if self._has_tagger else None)
            verbs.append(self._create_verb(analysis, candidate, expressions, score))
        return sentence.with_units(verbs)

    def _describe_target(
        self, analysis: WordAnalysis, candidate: VerbCandidate, members: Sequence[int]
    ) -> ExpressionIndices | LemmatizedExpression:
        category = categorize_members(candidate, members)
        if not self._has_tagger:
            return category, members
        return (
            category,
            members,
            self._selector.lemmatize_expression(analysis.words, candidate.word_index, category, members),
        )

    def _get_min_logits(self, score: float) -> list[float]:
        """Return the log odds that a verb and each expression group need, at this metaphor `score`."""
        verb, particle, *others = self._min_logits
        return [verb - self.config.verb_logit_bias * score, particle - self.config.particle_logit_bias * score, *others]

    def _score_verb(self, analysis: WordAnalysis, candidate: VerbCandidate, particle: int | None = None) -> float:
        logit, penalty = candidate.metaphor_logit, self.config.literal_argument_penalty
        if particle is not None:
            # MIPVU gives both words one label, so the model has made two estimates of it.
            logit = (logit + analysis.metaphor_logits[particle]) / 2
        if penalty and logit > _LITERAL_LOGIT and satisfies_selectional_preference(analysis, candidate.word_index):
            logit = max(logit - penalty, _LITERAL_LOGIT)
        return self.config.calibrate_score(logit, "VERB")

    def _decode_verbs(self, analysis: WordAnalysis, candidates: Sequence[VerbCandidate]) -> Iterator[Verb]:
        for candidate in candidates:
            score = self._score_verb(analysis, candidate)
            min_verb_logit, *min_expression_logits = self._get_min_logits(score)
            lemma = lemmatize_word(analysis.words[candidate.word_index])
            expressions = decode_expressions(candidate, min_expression_logits)
            if expressions or (candidate.verb_logit >= min_verb_logit and is_lexical_verb("VERB", lemma)):
                yield self._create_verb(analysis, candidate, expressions, score)

    def _decode_tagged_verbs(self, analysis: WordAnalysis, candidates: Sequence[VerbCandidate]) -> Iterator[Verb]:
        heads, scores = [], []
        for candidate in candidates:
            word = analysis.words[candidate.word_index]
            score, lemma = self._score_verb(analysis, candidate), lemmatize_word(word)
            is_tagged = candidate.verb_logit >= self._min_logits[0] - self.config.verb_logit_bias * score
            # An expression makes a verb of "be", but does not overrule the tagger on other words.
            if is_word(word) and (is_tagged or lemma == "be"):
                heads.append((candidate, lemma))
                scores.append(score)
        expressions_by_head = self._selector.select_expressions(analysis, heads)
        for (candidate, lemma), score in zip(heads, scores, strict=True):
            expressions = expressions_by_head.get(candidate.word_index, ())
            if (particle := _find_particle(expressions)) is not None:
                score = self._score_verb(analysis, candidate, particle)
            if expressions or is_lexical_verb("VERB", lemma):
                yield self._create_verb(analysis, candidate, expressions, score)

    def _create_verb(
        self,
        analysis: WordAnalysis,
        candidate: VerbCandidate,
        expressions: Sequence[ExpressionIndices | LemmatizedExpression],
        score: float,
    ) -> Verb:
        return create_verb(
            analysis.words,
            analysis.spans,
            candidate.word_index,
            expressions,
            score=score,
            metaphor=score >= self.config.metaphor_threshold,
            novelty=candidate.novelty and round(candidate.novelty, 3),
            domain=_get_domain,
            basic_sense=_get_gloss,
            arguments=partial(find_arguments, analysis) if self._has_tagger else (),
        )

    def _decode_other_units(self, analysis: WordAnalysis, pos: PosSet, sentence: Sentence) -> tuple[LexicalUnit, ...]:
        covered = {span for verb in sentence.verbs for span in _get_covered_spans(verb)}
        threshold, get_arguments = self.config.metaphor_threshold, partial(find_arguments, analysis)
        units = []
        for word, span, tag, logit, novelty in zip(
            analysis.words, analysis.spans, analysis.upos, analysis.metaphor_logits, analysis.novelty, strict=True
        ):
            tag = _REPLACEMENT_TAGS.get(tag, tag)
            if tag in pos and span not in covered and is_word(word):
                score = self.config.calibrate_score(logit, tag)
                judgement = (score, score >= threshold, round(novelty, 3))
                explanation = (_get_domain, _get_gloss, get_arguments)
                units.append(LexicalUnit(word, lemmatize_word(word, tag), (span,), span, tag, *judgement, *explanation))
        return tuple(units)


def _find_particle(expressions: Iterable[ExpressionIndices | LemmatizedExpression]) -> int | None:
    for category, members, *_ in expressions:
        if EXPRESSION_GROUPS[category] == ExpressionGroup.PARTICLE:
            return members[-1]
    return None


def _get_covered_spans(verb: Verb) -> Iterator[Span]:
    """Yield the verb word and its particles. As in MIPVU, a preposition or an idiom's noun is a unit of its own."""
    yield verb.head
    for expression in verb.expressions:
        match EXPRESSION_GROUPS[expression.category]:
            case ExpressionGroup.PARTICLE:
                yield from expression.spans
            case ExpressionGroup.PREPOSITION if expression.spans[0] == verb.head:
                yield from expression.spans[:-1]  # "look down on"


def _get_domain(unit: LexicalUnit) -> str | None:
    return sense.domain if (sense := get_basic_sense(unit.lemma, unit.pos)) else None


def _get_gloss(unit: LexicalUnit) -> str | None:
    return sense.gloss if (sense := get_basic_sense(unit.lemma, unit.pos)) else None
