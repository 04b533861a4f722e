"""Every output format, and writing a pipeline's results in one."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from metaverb.corpus.pipeline import Pipeline
from metaverb.document import DocumentChunk
from metaverb.io.errors import OptionError
from metaverb.io.output import check_output_path, get_output_format
from metaverb.io.shards import write_shards
from metaverb.io.writers import WRITERS, Writer
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.review.context import attach_neighbours

OUTPUT_FORMATS = WRITERS | {
    "csv": Writer("csv", "stream", "metaverb.review.concordance:write_concordance_csv", is_sheet=True),
    "xlsx": Writer("xlsx", "file", "metaverb.review.concordance:write_concordance_xlsx", is_sheet=True),
    "html": Writer("html", "stream", "metaverb.report.builder:write_report"),
}


def find_writer(path: Path | None, output_format: str | None) -> Writer:
    """Return the writer named `output_format`, or else that of the extension of `path`, or else that of plain text."""
    if output_format is None and path:
        writers = {writer.extension: writer for writer in OUTPUT_FORMATS.values()}
        return writers[get_output_format(path, writers)]
    if (writer := OUTPUT_FORMATS.get(output_format or "text")) is None:
        raise OptionError(f"Unknown output format {output_format!r}. Choose from: {', '.join(OUTPUT_FORMATS)}.")
    return writer


def save_results(
    pipeline: Pipeline,
    pos: PosSet | None,
    writer: Writer,
    path: Path | None,
    *,
    sample_size: int | None = None,
    seed: int = 0,
    blind: bool = False,
    per: str | Iterable[str] = (),
    context: int = 0,
    reviewed: Path | None = None,
) -> None:
    """Write the results of `pipeline` with `writer`, to `path` or standard output.

    If `pos` is None, saved results keep every stored unit, and the other formats have verbs. With a
    `reviewed` sheet, its parts of speech replace verbs. The keyword parameters are those of `Corpus.save`.
    """
    if per and sample_size is None:
        raise OptionError("--per names the groups of a sample. Add --sample N, the number to draw from each.")
    if context < 0:
        raise OptionError(f"context is {context}, and must be at least 0.")
    check_output_path(path, [*pipeline.list_files(), *filter(None, [reviewed])], writer.target == "directory")
    default_pos = VERB_POS
    if reviewed:
        from metaverb.review.decisions import SheetApplier
        from metaverb.review.sheet import read_sheet

        sheet = read_sheet(reviewed)
        applier, default_pos = SheetApplier(sheet), sheet.pos
    selected_pos = pos if writer.is_saved_results else pos or default_pos

    def prepare_input(chunks: Iterator[DocumentChunk]) -> Iterator[DocumentChunk]:
        # Before any filter, so that it sees the decisions on saved results and removes no neighbour.
        chunks = applier.apply(chunks) if reviewed else chunks
        return attach_neighbours(chunks, context) if context else chunks

    # A progress bar would mix with results on the same terminal.
    progress = bool(path) or not sys.stdout.isatty()
    results = pipeline.iter_results(selected_pos, prepare_input, progress=progress, default_pos=default_pos)
    results = applier.apply_and_check(results) if reviewed else results
    if writer.extension == "html":
        writer.write(results, path, describe_filters=pipeline.describe_filters)
    elif sample_size is None:
        writer.write(results, path, **({"blind": blind} if writer.is_sheet else {}))
    else:
        from metaverb.corpus.sampling import open_sample

        keys = [per] if isinstance(per, str) else list(per)
        with open_sample(results, pos or default_pos, sample_size, keys, seed) as (sample, sampled_chunks):
            writer.write(sampled_chunks, path, sample=sample, blind=blind)
    pipeline.log_omissions(None if pos else selected_pos)  # last, since an error is the only line


def save_shards(pipeline: Pipeline, pos: PosSet | None, writer: Writer, directory: Path | None) -> None:
    """Write the results of `pipeline` for `pos` to `directory` as shards, or resume the same run there."""
    if not directory or not writer.is_saved_results:
        raise OptionError("--shards writes jsonl or parquet files to a directory. Add -o DIRECTORY.")
    if any(directory.resolve().is_relative_to(path.resolve()) for path in pipeline.paths):
        raise OptionError(f"{directory} lies within the input, and would be read on resuming. Write elsewhere.")
    from importlib.metadata import version

    write_shards(
        directory,
        writer.extension,
        # Scores differ slightly between its versions.
        pipeline.compute_identity(pos) | {"version of ONNX Runtime": version("onnxruntime")},
        lambda stage: pipeline.iter_results(pos, before_detect=stage),
        writer.write,
    )
    pipeline.log_omissions()
