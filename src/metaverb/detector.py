"""Text in, Document out."""

import hashlib
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Any, Self, overload

from metaverb.document import Document, DocumentChunk, ModelInfo, Sentence
from metaverb.errors import MetaverbError
from metaverb.inference.backends import create_backend, get_backend_filename
from metaverb.inference.batching import BatchQueue, Reducer, predict_windows
from metaverb.inference.decoding import Decoder
from metaverb.inference.directory import TOKENIZER_FILENAME, ModelDirectory
from metaverb.inference.predictions import DECODED_OUTPUTS, WindowPrediction, WordAnalysis
from metaverb.inference.tokenization import SubwordTokenizer
from metaverb.iteration import chunk_by_size, prefetch_by_size
from metaverb.lexicon.patterns import Entry
from metaverb.lexicon.verbal_expressions import ExpressionLexicon
from metaverb.parts_of_speech import ALL_POS, VERB_POS, PosSet, format_pos, parse_pos
from metaverb.text.sentences import split_sentences

# Sentences are queued this many words at a time per thread, after a few that give a quick first result.
_QUEUE_STEP_WORDS = 2_000
_FIRST_QUEUE_STEP_WORDS = 500
# The further the text is read ahead, the fuller the batches of the rarer lengths.
_PREFETCH_WORDS = 36_000

# The word indices of one unit.
type Target = Sequence[int]
# A document's sentences, and then the document itself, which marks their end.
type _StreamItem = Sentence | DocumentChunk


class Detector:
    """A loaded model. Create one with `metaverb.load`. Threads may share it, and it can be pickled."""

    def __init__(
        self,
        model: ModelDirectory,
        threshold: float | None = None,
        threads: int | None = None,
        device: str = "cpu",
        user_expressions: Sequence[Entry] = (),
    ) -> None:
        self.model, self.device, self._requested_threads = model, device, threads
        self.user_expressions = tuple(user_expressions)
        config = model.decoder_config
        has_tagger = "upos" in model.output_names
        if user_expressions and not has_tagger:
            raise MetaverbError(
                f"{model.path}: the model has no parser, which added expressions need. "
                "Use fast or accurate, or fine-tune one of them."
            )
        config = config if threshold is None else replace(config, metaphor_threshold=threshold)
        self.decoder = Decoder(config, has_tagger, ExpressionLexicon(user_expressions))
        self.tokenizer = SubwordTokenizer(model.read_file(TOKENIZER_FILENAME).decode())
        self.backend = create_backend(model, device, threads)
        self.model_info = ModelInfo(model.name, _compute_result_hash(model, user_expressions), self.threshold)
        self._available_pos = ALL_POS if has_tagger else VERB_POS

    @property
    def threshold(self) -> float:
        """The score from which a unit is metaphorical."""
        return self.decoder.config.metaphor_threshold

    @property
    def missing_fields(self) -> tuple[str, ...]:
        """What the model cannot predict, because it has no tagger. "units" means those that are no verbs."""
        return () if self._available_pos == ALL_POS else ("units", "novelty", "arguments")

    def __repr__(self) -> str:
        return f"<Detector {self.model.name} {self.model_info.hash}, threshold {self.threshold}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Include the model's files, so that the pickle opens on a machine that lacks the directory."""
        model = self.model.preload_files(TOKENIZER_FILENAME, get_backend_filename(self.device))
        return type(self), (model, self.threshold, self._requested_threads, self.device, self.user_expressions)

    def with_threads(self, threads: int) -> Self:
        """Return a detector with the same model that runs `threads` batches concurrently."""
        return type(self)(self.model, self.threshold, threads, self.device, self.user_expressions)

    def __call__(self, text: str, *, pos: str | Iterable[str] | None = None) -> Document:
        """Analyse one `text`. See `pipe` for `pos`."""
        return next(self.pipe([text], pos=pos))

    @overload
    def pipe[C: DocumentChunk](self, texts: Iterable[C], *, pos: str | Iterable[str] | None = None) -> Iterator[C]: ...
    @overload
    def pipe(
        self, texts: Iterable[str | tuple[str, Mapping[str, Any]]], *, pos: str | Iterable[str] | None = None
    ) -> Iterator[Document]: ...
    @overload
    def pipe(
        self, texts: Iterable[str | DocumentChunk], *, pos: str | Iterable[str] | None = None
    ) -> Iterator[DocumentChunk]: ...
    def pipe(self, texts: Iterable[Any], *, pos: str | Iterable[str] | None = None) -> Iterator[DocumentChunk]:
        """Analyse many texts in batches, lazily and in order.

        Args:
            texts: Strings, pairs of a string and its `meta` mapping, or documents, which keep their own sentences.
            pos: The parts of speech of `Document.units`, such as "verb,noun". The default is all. Units other than
                verbs are built on first access, so they cost nothing until then.

        Raises:
            MetaverbError: `pos` is invalid, or the model cannot predict it.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the detector itself: detector(text)")
        selected = self._available_pos if pos is None else parse_pos(pos)
        self._check_pos(selected)
        return self._process_stream(chain.from_iterable(map(_to_stream_items, texts)), selected)

    def from_words(self, words: Sequence[str], targets: Iterable[Target] | None = None) -> Document:
        """Analyse one sentence that is already split. The document's text is the words joined by spaces.

        Args:
            words: The words, punctuation included.
            targets: The word indices of each verb to judge. With these, no other unit is reported.
        """
        if isinstance(words, str):
            raise TypeError("from_words takes a list of words. For a text, call the detector itself")
        sentence = Sentence.from_words(list(words))
        if targets is None:
            return next(self.pipe([Document.from_sentences([sentence] if sentence.spans else [])]))
        sentences = self.classify_targets([sentence], [targets])
        return Document(tuple(sentences) if sentence.spans else (), model_info=self.model_info, text=sentence.text)

    def classify_targets(self, sentences: Sequence[Sentence], targets: Iterable[Iterable[Target]]) -> list[Sentence]:
        """Return `sentences` with the given units as their only verbs. `targets` holds a list per sentence."""
        indices = [
            [_validate_target(target, len(sentence.spans)) for target in sentence_targets]
            for sentence, sentence_targets in zip(sentences, targets, strict=True)
        ]
        predictions = self._predict(sentences, self.decoder.reduce_all_outputs)
        return list(map(self.decoder.decode_targets, sentences, predictions, indices, strict=True))

    def parse(self, text: str) -> list[tuple[Sentence, WordAnalysis]]:
        """Return each sentence of `text` with its words' tags (`upos`) and dependency arcs (`heads`, `relations`)."""
        self._check_pos(ALL_POS)
        sentences = list(split_sentences(text))
        return [
            (self.decoder.decode_sentence(sentence, words, each, ALL_POS), WordAnalysis(words, sentence.spans, each))
            for sentence, each in zip(sentences, self._predict(sentences, self.decoder.reduce_outputs), strict=True)
            for words in [sentence.words]
        ]

    def _check_pos(self, pos: PosSet) -> None:
        if not pos <= self._available_pos:
            raise MetaverbError(
                f"{self.model.path}: the model finds verbs only, not pos={format_pos(pos)}. "
                "Use fast or accurate, or fine-tune one of them."
            )

    def _predict(
        self, sentences: Sequence[Sentence], reduce: Reducer[WindowPrediction]
    ) -> list[list[WindowPrediction]]:
        words = [sentence.words for sentence in sentences]
        return predict_windows(words, self.tokenizer, self.backend, DECODED_OUTPUTS, reduce)

    def _process_stream(self, items: Iterator[_StreamItem], pos: PosSet) -> Iterator[DocumentChunk]:
        step_size = _QUEUE_STEP_WORDS * self.backend.threads
        steps = map(list, chunk_by_size(items, _count_tokens, step_size, [_FIRST_QUEUE_STEP_WORDS]))
        sentences: list[Sentence] = []
        with closing(BatchQueue(self.tokenizer, self.backend, DECODED_OUTPUTS, self.decoder.reduce_outputs)) as queue:
            submitted = ((self._submit(step, queue, pos), sum(map(_count_tokens, step))) for step in steps)
            for item in chain.from_iterable(prefetch_by_size(submitted, _PREFETCH_WORDS)):
                if isinstance(item, Sentence):
                    sentences.append(item)
                else:
                    yield replace(item, sentences=tuple(sentences), model_info=self.model_info, pos=pos)
                    sentences.clear()

    def _submit(
        self, items: Sequence[_StreamItem], queue: BatchQueue[WindowPrediction], pos: PosSet
    ) -> Iterator[_StreamItem]:
        """Queue the sentences now. Each is decoded when the iterator reaches it."""
        words = [item.words for item in items if isinstance(item, Sentence)]
        results = zip(words, queue.submit(words), strict=True)
        decode = self.decoder.decode_sentence
        return (decode(item, *next(results), pos) if isinstance(item, Sentence) else item for item in items)


def _compute_result_hash(model: ModelDirectory, user_expressions: Sequence[Entry]) -> str:
    """Added expressions change the results, so results with other ones count as another model's."""
    lines = [f"{entry.form}\t{entry.category}" for entry in user_expressions]
    digest = hashlib.sha256("\n".join([model.hash, *lines]).encode()).hexdigest()
    return digest[: len(model.hash)] if lines else model.hash


def _to_stream_items(text: object) -> Iterator[_StreamItem]:
    match text:
        case str():
            return chain(split_sentences(text), [Document((), text=text)])
        case DocumentChunk():
            return chain(text.sentences, [text])
        case (str() as content, Mapping() as meta):
            return chain(split_sentences(content), [Document((), meta=meta, text=content)])
    raise TypeError(f"A text must be a str or a (str, meta mapping) pair, not {type(text).__name__}")


def _count_tokens(item: _StreamItem) -> int:
    return len(item.spans) if isinstance(item, Sentence) else 1


def _validate_target(target: Target, word_count: int) -> list[int]:
    indices = [operator.index(index) for index in target]
    if not indices or not all(0 <= index < word_count for index in indices):
        raise ValueError(f"The target {target} must list word indices from 0 to {word_count - 1}")
    return indices
