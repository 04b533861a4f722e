"""The stages from input paths to results: find files, read, join metadata, detect, filter."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tqdm import tqdm

from metaverb.document import DocumentChunk, ModelInfo
from metaverb.errors import MetaverbError, require_extra
from metaverb.io.domain_table import DomainTable
from metaverb.io.encoded_units import select_pos
from metaverb.io.errors import NoInputReadError
from metaverb.io.filters import Filter, peek_metadata_fields
from metaverb.io.inputs import InputReader
from metaverb.io.metadata_table import MetadataTable
from metaverb.io.options import ReadOptions
from metaverb.io.shards import Stage, is_shard_directory
from metaverb.io.source import STANDARD_INPUT
from metaverb.io.unit_fields import describe_pos
from metaverb.parts_of_speech import ALL_POS, VERB_POS, PosSet, format_pos
from metaverb.schema import to_json

if TYPE_CHECKING:
    from metaverb.corpus.cache import ResultCache
    from metaverb.detector import Detector
    from metaverb.lexicon.user_expressions import ExpressionSource

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PipelineOptions:
    """The validated options of `metaverb.read`."""

    read_options: ReadOptions
    model: str | None
    threshold: float | None
    device: str
    expressions: ExpressionSource | None
    meta: Path | None
    key: str | None
    domains: Path | None
    uses_cache: bool
    uses_ray: bool
    ray_address: str | None
    progress: bool

    @property
    def reruns_model(self) -> bool:
        """Whether saved results are analysed again."""
        return bool(self.model) or self.expressions is not None


@dataclass
class _Findings:
    """What the passes over the input have found so far. Derived pipelines share it."""

    metadata_fields: set[str]
    # The parts of speech of saved results, and the filter of the results, which is None before the first of them.
    stored_pos: PosSet = frozenset()
    unit_filter: str | None = None
    logged_messages: set[str] = field(default_factory=set)


class _ModelRunner:
    """Imports and loads the model on first use, and runs it here or on Ray."""

    def __init__(self, options: PipelineOptions) -> None:
        self._options = options

    @cached_property
    def detector(self) -> Detector:
        from metaverb.loading import load

        options = self._options
        model = options.model or "fast"
        return load(model, threshold=options.threshold, device=options.device, expressions=options.expressions)

    @cached_property
    def _cache(self) -> ResultCache:
        from metaverb.corpus.cache import ResultCache

        return ResultCache(self.detector)

    def run(self, chunks: Iterable[DocumentChunk], pos: PosSet) -> Iterator[DocumentChunk]:
        if self._options.uses_ray:
            with require_extra("ray", "Running on Ray"):
                from metaverb.integrations.ray import LOCAL, pipe_on_ray

                yield from pipe_on_ray(self.detector, chunks, self._options.ray_address or LOCAL, pos=pos)
        else:
            yield from (self._cache if self._options.uses_cache else self.detector).pipe(chunks, pos=pos)


class Pipeline:
    """Finds the files in `paths` at once, and reads them on each call of `iter_results`."""

    def __init__(self, paths: Sequence[Path], options: PipelineOptions, input_filter: Filter) -> None:
        self.paths, self._options = paths, options
        self._filters = [input_filter] if input_filter.conditions else []
        self.reader = InputReader(options.read_options)
        self._inputs = self.reader.find_inputs(paths, excluded_paths=self._list_option_files())
        self._metadata_table = MetadataTable(options.meta, options.key) if options.meta else None
        self._domain_table = DomainTable(options.domains) if options.domains else None
        self._runner = _ModelRunner(options)
        self._shows_matches_only = False
        self._findings = _Findings(set(self._metadata_table.columns if self._metadata_table else ()))

    def add_filter(self, added_filter: Filter) -> Self:
        """Return a pipeline that also applies `added_filter`. It shares the files, the model and its cache."""
        pipeline = copy(self)
        pipeline._filters = [*self._filters, added_filter]
        return pipeline

    @property
    def has_filters(self) -> bool:
        """Whether any condition applies."""
        return bool(self._filters)

    def hide_unmatched_sentences(self) -> Self:
        """Return a pipeline that, under a filter on units, omits the sentences that have no matching unit."""
        pipeline = copy(self)
        pipeline._shows_matches_only = True
        return pipeline

    def list_files(self) -> list[Path]:
        """Return every file that is read, those that options name included."""
        paths = [*(file.path for file in self._inputs), *self._list_option_files()]
        return [file for path in paths for file in (sorted(path.glob("[!.]*")) if is_shard_directory(path) else [path])]

    def _list_option_files(self) -> list[Path]:
        options = self._options
        paths = [options.meta, options.domains, options.expressions, *(each.path for each in self._filters)]
        return [path for path in paths if isinstance(path, Path)]

    def describe_filters(self) -> str:
        """Return sentences for a paper's method on what was filtered or overridden, or "" if nothing was.

        Call it after a pass over the results, which finds the input's fields and the filter of saved results.
        """
        filters = [each.divide(self._findings.metadata_fields) for each in self._filters]
        sentences = []
        if conditions := _join_conditions(each.describe() for each, _ in filters if each):
            sentences.append(f"Only the sentences in which {conditions} were analysed.")
        if domains := self._options.domains:
            sentences.append(f"The source domains listed in {domains.name} replaced those of the packaged lexicon.")
        unit_conditions = [self._findings.unit_filter or "", *(each.describe() for _, each in filters if each)]
        if conditions := _join_conditions(unit_conditions):
            sentences.append(
                f"Only the units whose {conditions} were counted; their filter did not change the number of words."
            )
        return " ".join(sentences)

    def describe_selection(self, pos: PosSet, is_default: bool) -> str:
        """Return sentences on which units a pass has counted, or "" if they were all the verbs of the input.

        Args:
            pos: The parts of speech of the pass.
            is_default: Whether the user did not choose `pos`.
        """
        unused_pos = self._describe_unused_pos(pos) if is_default else ""
        counted = f"The units are {describe_pos(pos)}." if unused_pos or pos != VERB_POS else ""
        return " ".join(filter(None, [counted, unused_pos, self.describe_filters()]))

    def log_omissions(self, default_pos: PosSet | None = None) -> None:
        """After a pass, log the filter of saved results, and their parts of speech besides `default_pos`, once each."""
        messages = []
        if default_pos and (unused_pos := self._describe_unused_pos(default_pos)):
            messages.append(f"Only {describe_pos(default_pos)} were written. {unused_pos}")
        if unit_filter := self._findings.unit_filter:
            messages.append(f"The saved results hold only the units whose {unit_filter}. To have all, add --model.")
        for message in messages:
            if message not in self._findings.logged_messages:
                self._findings.logged_messages.add(message)
                logger.warning("%s", message)

    def _describe_unused_pos(self, pos: PosSet) -> str:
        if (stored_pos := self._findings.stored_pos) <= pos:
            return ""
        names = "all other parts of speech" if stored_pos == ALL_POS else describe_pos(stored_pos - pos)
        return f"The saved results also hold {names}; to include them, add --pos {format_pos(stored_pos | pos)}."

    def compute_identity(self, pos: PosSet | None) -> dict[str, Any]:
        """Return all that the results for `pos` depend on. Files count by content, so they may be moved or copied."""
        from importlib.metadata import version

        self._check_rereadable()
        input_hash = hashlib.sha256(repr([file.name for file in self._inputs]).encode())
        for file in self.list_files():
            with suppress(OSError), file.open("rb") as stream:  # the reader reports a file that cannot be opened
                input_hash.update(hashlib.file_digest(stream, "sha256").digest())
        options = self._options
        join_options = [options.meta and options.meta.stem, options.key, [each.conditions for each in self._filters]]
        model_options = [options.reruns_model, options.threshold, options.device, bool(options.domains)]
        return {
            "version of metaverb": version("metaverb"),
            "model": self._runner.detector.model_info.hash,  # it covers added expressions
            "options": to_json([asdict(options.read_options), *join_options, *model_options]),
            "parts of speech": pos and format_pos(pos),
            "input": input_hash.hexdigest(),
        }

    def iter_results(
        self,
        pos: PosSet | None,
        after_read: Stage = iter,
        before_detect: Stage = iter,
        progress: bool = True,
        default_pos: PosSet = VERB_POS,
    ) -> Iterator[DocumentChunk]:
        """Yield the results, lazily. All have the same `model_info`.

        Args:
            pos: The parts of speech. None keeps those of saved results, and selects `default_pos` in other input.
            after_read: A stage that receives the chunks as they were read.
            before_detect: A stage that receives the chunks that passed the filters on sentences, and may skip some.
            progress: False hides the progress bar, whatever the options say.
            default_pos: See `pos`.

        Raises:
            NoInputReadError: Every input failed.
            NoMatchError: A filter matched nothing.
            MetaverbError: The input mixes results of different models, thresholds or filters.
        """
        if self.reader.success_count or self._findings.unit_filter is not None:
            self._check_rereadable()
        chunks = self._narrow_saved_results(after_read(self.reader.read_inputs(self._inputs)), pos)
        if self._metadata_table:
            chunks = self._metadata_table.join(chunks)
        if self._filters:
            fields, chunks = peek_metadata_fields(chunks)
            self._findings.metadata_fields.update(fields)
        filters = [each.divide(self._findings.metadata_fields) for each in self._filters]
        for sentence_filter, _ in filters:
            chunks = sentence_filter.filter(chunks) if sentence_filter else chunks
        chunks = self._check_consistency(self._detect_units(before_detect(chunks), pos, default_pos))
        if self._domain_table:
            chunks = self._domain_table.apply(chunks)
        for _, unit_filter in filters:
            chunks = unit_filter.filter(chunks, is_whole_input=before_detect is iter) if unit_filter else chunks
        disable = None if progress and self._options.progress else True  # None shows it on a terminal only
        with tqdm(unit=" tokens", unit_scale=True, delay=1, leave=False, disable=disable) as progress_bar:
            for chunk in chunks:
                progress_bar.update(chunk.token_count)
                yield _remove_unmatched_sentences(chunk) if self._shows_matches_only else chunk
        if self.reader.failure_count and not self.reader.success_count:
            raise NoInputReadError("No input could be read. The warnings of the logger 'metaverb' give the causes.")

    def _narrow_saved_results(self, chunks: Iterable[DocumentChunk], pos: PosSet | None) -> Iterator[DocumentChunk]:
        # This comes first, so that no later stage builds the units that were not selected.
        for chunk in chunks:
            if not chunk.model_info or self._options.reruns_model:
                yield chunk
                continue
            self._findings.stored_pos = chunk.pos
            yield select_pos(chunk, pos) if pos and pos != chunk.pos else chunk

    def _detect_units(
        self, chunks: Iterable[DocumentChunk], pos: PosSet | None, default_pos: PosSet
    ) -> Iterator[DocumentChunk]:
        options = self._options

        def get_task(chunk: DocumentChunk) -> tuple[bool, PosSet]:
            needs_model = not chunk.model_info or options.reruns_model
            return needs_model, pos or (chunk.pos if chunk.model_info else default_pos)

        for (needs_model, task_pos), task_chunks in groupby(chunks, key=get_task):
            if needs_model:
                yield from self._runner.run(map(_remove_units, task_chunks), task_pos)
            elif options.threshold is None:
                yield from task_chunks
            else:
                yield from (chunk.apply_threshold(options.threshold) for chunk in task_chunks)

    def _check_consistency(self, chunks: Iterable[DocumentChunk]) -> Iterator[DocumentChunk]:
        expected: ModelInfo | None = None
        for chunk in chunks:
            actual = chunk.model_info
            assert actual
            if expected is None:
                expected, first_name = actual, chunk.name
                self._findings.unit_filter = actual.unit_filter
            if actual != expected:
                _check_comparable(first_name, expected, chunk.name, actual)
                chunk = replace(chunk, model_info=expected)  # one model under two names
            yield chunk

    def _check_rereadable(self) -> None:
        for file in (file.path for file in self._inputs):
            if file == STANDARD_INPUT or (file.exists() and not file.is_file() and not file.is_dir()):
                raise MetaverbError(f"{file}: a pipe cannot be read a second time. Save it, and name the file.")


def _join_conditions(descriptions: Iterable[str]) -> str:
    return " and ".join(filter(None, descriptions))


def _check_comparable(first_name: str, expected: ModelInfo, name: str, actual: ModelInfo) -> None:
    remedy = "Pass --model to analyse all of them again"
    if actual.hash != expected.hash:
        cause = f"model {actual.name} {actual.hash}, and {first_name} has model {expected.name} {expected.hash}"
    elif actual.unit_filter != expected.unit_filter:
        units = [
            f"the units whose {each.unit_filter}" if each.unit_filter else "all units" for each in (actual, expected)
        ]
        cause = f"{units[0]}, and {first_name} has {units[1]}"
    elif actual.threshold != expected.threshold:
        cause = f"threshold {actual.threshold}, and {first_name} has threshold {expected.threshold}"
        remedy = "Pass --threshold to use one for all"
    else:
        return
    raise MetaverbError(f"{name}: the results have {cause}, so they cannot be combined. {remedy}.")


def _remove_units(chunk: DocumentChunk) -> DocumentChunk:
    if not chunk.model_info:
        return chunk
    return replace(chunk, sentences=tuple(sentence.with_units(()) for sentence in chunk.sentences))


def _remove_unmatched_sentences(chunk: DocumentChunk) -> DocumentChunk:
    sentences = (each for each in chunk.sentences if not each.is_filtered or each.select_units(chunk.pos))
    return replace(chunk, sentences=tuple(sentences))
