"""`metaverb.read`: the workflow from files to results, which the command line calls too."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaverb.corpus.documents import join_chunks
from metaverb.corpus.pipeline import Pipeline, PipelineOptions
from metaverb.corpus.saving import find_writer, save_results, save_shards
from metaverb.document import Document, DocumentChunk
from metaverb.errors import require_extra
from metaverb.io.errors import NoMatchError, OptionError
from metaverb.io.filters import Filter, LemmaSource
from metaverb.io.inputs import INPUT_FORMATS
from metaverb.io.options import ReadOptions
from metaverb.parts_of_speech import PosSet, parse_pos

if TYPE_CHECKING:
    import pandas
    import pyarrow

    from metaverb.corpus.keyness import KeynessTable
    from metaverb.corpus.rates import RateTable

logger = logging.getLogger(__name__)

type PathLike = str | os.PathLike[str]


class Corpus:
    """Input files with the options to analyse them. Create one with `metaverb.read`.

    It holds no text: each iteration or method call streams the files. The model's results are kept in a temporary
    file, so the model runs once on each sentence.
    """

    def __init__(self, pipeline: Pipeline, pos: PosSet | None) -> None:
        self._pipeline, self._pos = pipeline, pos

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.input_paths)} file(s)>"

    def __iter__(self) -> Iterator[DocumentChunk]:
        """Yield the results in order. A long document comes as several chunks that share its name."""
        try:
            yield from self._pipeline.iter_results(self._pos)
        except NoMatchError as error:  # here, an empty result replaces nothing
            logger.warning("%s", error)
        self._pipeline.log_omissions()

    def iter_documents(self) -> Iterator[Document]:
        """Yield each document whole. Its `text` has the sentences at their offsets; the rest may be whitespace."""
        return join_chunks(self)

    def filter(self, *conditions: str, topic: str | Iterable[str] = (), exclude_lemmas: LemmaSource = ()) -> Corpus:
        """Return the part of this corpus that also meets the conditions. The two share the model's results.

        Args:
            *conditions: As `where` of `read`, such as "party=Labour" and "domain=war".
            topic: As in `read`.
            exclude_lemmas: As in `read`.

        Raises:
            MetaverbError: A condition is invalid.
        """
        return Corpus(self._pipeline.add_filter(Filter.parse(conditions, _to_tuple(topic), exclude_lemmas)), self._pos)

    def describe_filters(self) -> str:
        """Return the filters in sentences for a paper. After a query, they include the filter of saved results."""
        return self._pipeline.describe_filters()

    def to_arrow(self) -> pyarrow.Table:
        """Return a row per unit, with its context, fields and metadata. It needs the `pandas` extra."""
        with require_extra("pandas", "A table of units"):
            from metaverb.corpus.unit_table import create_unit_table
        return create_unit_table(self)

    def to_pandas(self) -> pandas.DataFrame:
        """Return the table of `to_arrow` as a data frame. It needs the `pandas` extra."""
        with require_extra("pandas", "A data frame"):
            import pandas  # noqa: F401 (before the model runs)
        return self.to_arrow().to_pandas()

    @property
    def input_paths(self) -> list[Path]:
        """Every file that is read, those that options name included."""
        return self._pipeline.list_files()

    @property
    def has_failures(self) -> bool:
        """Whether an input has failed so far. Each failure is logged as a warning, and the other inputs are read."""
        return bool(self._pipeline.reader.failure_count)

    def save(
        self,
        path: PathLike | None,
        output_format: str | None = None,
        *,
        shards: bool = False,
        sample: int | None = None,
        seed: int = 0,
        blind: bool = False,
        per: str | Iterable[str] | None = None,
        context: int = 0,
        reviewed: PathLike | None = None,
    ) -> None:
        """Write the results, atomically, and never over an input or a sheet with decisions.

        Args:
            path: The file or directory to write. None is standard output.
            output_format: text, jsonl, parquet, conllu, cupt, brat, csv, xlsx or html. The default is by extension.
            shards: Whether to write numbered jsonl or parquet files to the directory `path`. The same call resumes.
            sample: For csv and xlsx, the number of units to draw at random.
            seed: The seed of the sample.
            blind: For csv and xlsx, whether to omit the model's judgement.
            per: With `sample`, the field within whose groups that many units are drawn.
            context: For csv and xlsx, the number of neighbouring sentences to show on each side.
            reviewed: A reviewed sheet, whose decisions and own columns are put into the results.

        Raises:
            MetaverbError: The options conflict, `path` cannot be written, or no input could be read.
        """
        path = None if path is None else Path(path)
        if shards and not (output_format or (path and path.suffix)):
            output_format = "jsonl"
        writer = find_writer(path, output_format)
        if (sample is not None or blind or per or context) and not writer.is_sheet:
            raise OptionError(
                "--sample, --per, --context and --blind are for review sheets. Add -o NAME.xlsx or -o NAME.csv."
            )
        if sample is not None and sample < 1:
            raise OptionError(f"sample is {sample}, and must be at least 1.")
        if shards and reviewed:
            raise OptionError("--reviewed cannot be combined with --shards. Write one file, with -o NAME.parquet.")
        if shards:
            save_shards(self._pipeline, self._pos, writer, path)
            return
        options: dict[str, Any] = {"sample_size": sample, "seed": seed, "blind": blind} if writer.is_sheet else {}
        further_options = {"per": per, "context": context, "reviewed": reviewed and Path(reviewed)}
        options |= {name: value for name, value in further_options.items() if value}
        pipeline = self._pipeline.hide_unmatched_sentences() if writer.extension == "txt" else self._pipeline
        save_results(pipeline, self._pos, writer, path, **options)

    def compute_rates(
        self,
        by: str | Iterable[str] = (),
        *,
        unit: str | None = None,
        reviewed: PathLike | None = None,
        keep_text: bool = False,
    ) -> RateTable:
        """Count metaphorical units per 1,000 words and per 100 units, with 95% intervals.

        Args:
            by: The fields to group by: "doc", "lemma", "kind", "pos" or a metadata field.
            unit: The field whose values intervals resample. The default is the speaker, or else the document.
            reviewed: A reviewed random sample to correct the rates with. Its parts of speech become the default.
            keep_text: Whether to keep the results in memory, so that saving the report does not read them again.

        Raises:
            MetaverbError: A field is unknown, the results mix models or thresholds, or the sheet is invalid.
        """
        from metaverb.corpus.rates import create_rate_table

        sheet_path = Path(reviewed) if reviewed else None
        return create_rate_table(self._pipeline, self._pos, _to_tuple(by), unit, sheet_path, keep_text)

    def compute_keyness(self, by: str | Iterable[str], of: str = "lemma", *, unit: str | None = None) -> KeynessTable:
        """Find the metaphors that set each group apart from the others.

        Args:
            by: The metadata fields that form the groups.
            of: The unit field whose values are the items, such as "lemma" or "domain".
            unit: The field whose values the test resamples. The default is the speaker, or else the document.

        Raises:
            MetaverbError: A field is unknown, or the results mix models or thresholds.
        """
        from metaverb.corpus.keyness import create_keyness_table

        return create_keyness_table(self._pipeline, self._pos, _to_tuple(by), of, unit)


def read(
    inputs: PathLike | Iterable[PathLike],
    *,
    model: PathLike | None = None,
    threshold: float | None = None,
    pos: str | Iterable[str] | None = None,
    meta: PathLike | None = None,
    key: str | None = None,
    where: str | Iterable[str] = (),
    topic: str | Iterable[str] = (),
    exclude_lemmas: LemmaSource = (),
    domains: PathLike | None = None,
    expressions: PathLike | Iterable[str] | None = None,
    input_format: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    speakers: str | Iterable[str] | None = None,
    strip: str | Iterable[str] = (),
    device: str = "cpu",
    ray: bool = False,
    ray_address: str | None = None,
    cache: bool = True,
    progress: bool = False,
) -> Corpus:
    """Find the input files, and return them as a lazy corpus.

    Args:
        inputs: Files, directories, saved results, or "-" for standard input.
        model: "fast" (the default), "accurate" or a model directory. Saved results are run again only if it is given.
        threshold: The score from which a unit is metaphorical. The default is the model's own.
        pos: The parts of speech, such as "verb,noun" or "all". The default is verbs, but saved results keep all
            their units when they are iterated or saved as results again.
        meta: A table of metadata about documents or speakers, to join.
        key: The column of `meta` that names the document or speaker.
        where: Conditions on metadata or on units, such as "party=Labour", "year>=1981" and "domain=war,harm".
        topic: Keeps the units that have one of these lemmas as an argument, such as "economy,tax*".
        exclude_lemmas: The lemmas of the units to leave out, such as "have,make", or a file with one per line.
        domains: A table with the columns `lemma` and `domain`, which overrides the packaged source domains.
        expressions: Further multi-word verbs to find, as in `metaverb.load`. Saved results are then run again.
        input_format: The extension whose reader is used for every file.
        text_column: The column of a table that holds the text.
        encoding: The encoding of text files. The default detects it.
        speakers: The speaker labels of transcripts, as a list or separated by commas. "none" turns labels off,
            and the default detects them.
        strip: Regular expressions whose matches are not read as text.
        device: "cpu" or "cuda".
        ray: Whether to run the model on Ray, on this machine.
        ray_address: The "HOST:PORT" of a Ray cluster to run the model on.
        cache: Whether to keep the model's results in a temporary file, for later queries. Ray's are not kept.
        progress: Whether to show a progress bar if standard error is a terminal.

    Raises:
        MetaverbError: An option is invalid, or a file that an option names cannot be read.
    """
    if key and not meta:
        raise OptionError("--key names a column of the --meta table, and none is given.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise OptionError(f"threshold is {threshold}, and must be from 0 to 1.")
    if input_format and input_format not in INPUT_FORMATS:
        raise OptionError(f"Unknown input format {input_format!r}. Choose from: {', '.join(INPUT_FORMATS)}.")
    if (ray or ray_address) and device != "cpu":
        raise OptionError(f"--ray runs the model on CPUs, and --device is {device}. Remove one of the two.")
    if expressions is not None:
        expressions = Path(expressions) if isinstance(expressions, str | os.PathLike) else tuple(expressions)
    input_filter = Filter.parse(_to_tuple(where), _to_tuple(topic), exclude_lemmas or ())
    selected_pos = None if pos is None else parse_pos(pos)
    options = PipelineOptions(
        read_options=ReadOptions(input_format, text_column, encoding, _parse_speakers(speakers), _to_tuple(strip)),
        model=os.fspath(model) if model else None,
        threshold=threshold,
        device=device,
        expressions=expressions,
        meta=Path(meta) if meta else None,
        key=key,
        domains=Path(domains) if domains else None,
        uses_cache=cache,
        uses_ray=ray or bool(ray_address),
        ray_address=ray_address,
        progress=progress,
    )
    paths = [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))
    return Corpus(Pipeline(paths, options, input_filter), selected_pos)


def _to_tuple(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _parse_speakers(speakers: str | Iterable[str] | None) -> tuple[str, ...] | None:
    if not isinstance(speakers, str):
        return None if speakers is None else tuple(speakers)
    return () if speakers.strip().lower() == "none" else tuple(filter(None, map(str.strip, speakers.split(","))))
