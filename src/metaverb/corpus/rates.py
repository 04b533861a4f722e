"""The rates of a corpus, and their files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, override

from metaverb.corpus.pipeline import Pipeline
from metaverb.document import DocumentChunk
from metaverb.figures import FIGURE_EXTENSIONS, require_matplotlib
from metaverb.io.output import check_output_path, get_output_format, open_output_stream
from metaverb.io.shards import Stage
from metaverb.io.unit_fields import get_unit_noun
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.review.population import Population
from metaverb.review.sheet import read_sheet
from metaverb.statistics.correction import compute_corrected_rates
from metaverb.statistics.counts import CountTable, count_units
from metaverb.statistics.rates import (
    MAX_PAIRWISE_GROUPS,
    Difference,
    Rate,
    choose_rate_digits,
    compute_differences,
    compute_rate,
    describe_intervals,
)
from metaverb.statistics.tables import ResultTable, TextTable
from metaverb.statistics.trends import MAX_SERIES, Trend, choose_slope_digits, compute_trends

RATE_EXTENSIONS = ("html", "csv", *FIGURE_EXTENSIONS)

_MAX_DISPLAYED_DIFFERENCES = 40


@dataclass(frozen=True)
class RateTable(ResultTable):
    """The result of `Corpus.compute_rates`."""

    # The model's rate for each group.
    rates: list[Rate] = field(repr=False)
    # Those of the groups that a reviewed sample could correct.
    corrected_rates: list[Rate] = field(repr=False)
    counts: CountTable = field(repr=False)
    # Sentences on which units were counted.
    selection: str = field(repr=False)
    _pipeline: Pipeline = field(repr=False)
    _input_paths: Sequence[Path] = field(repr=False)
    # None if the results were not kept in memory.
    _chunks: Sequence[DocumentChunk] | None = field(repr=False)

    @cached_property
    def differences(self) -> list[Difference]:
        """The differences between the groups of `rates`."""
        return compute_differences(self.rates, self.counts.by)

    @cached_property
    def corrected_differences(self) -> list[Difference]:
        """The differences between the groups of `corrected_rates`."""
        return compute_differences(self.corrected_rates, self.counts.by)

    @cached_property
    def trends(self) -> list[Trend]:
        """The trend of each series of `rates`, if a metadata key holds numbers or dates."""
        return compute_trends(self.counts, self.rates)

    @property
    def note(self) -> str:
        """How the intervals were computed, and why any are missing."""
        return describe_intervals(self.counts, self.rates)

    @property
    def count_columns(self) -> tuple[str, ...]:
        """The headers of `Rate.counts`."""
        return f"{self.counts.clustering.counted_name}s", "words", f"{get_unit_noun(self.counts.pos)}s", "metaphorical"

    @property
    def rate_columns(self) -> tuple[str, ...]:
        """The headers of the two rates."""
        return "per 1,000 words", f"per 100 {get_unit_noun(self.counts.pos)}s"

    @property
    @override
    def columns(self) -> Sequence[str]:
        estimates = [name + suffix for name in self.rate_columns for suffix in ("", ", low", ", high")]
        columns = ["rates", "group", "minus", *self.count_columns, *estimates]
        for name in self.counts.by:
            while name in columns:
                name = f"meta.{name}"
            columns.append(name)
        return columns + [f"slope {name}" for name in estimates if self.trends]

    @override
    def iter_rows(self) -> Iterator[Sequence[Any]]:
        rate_digits = max(choose_rate_digits(self.rates), 3)

        def round_estimates(row: Rate | Difference | Trend, digits: int = rate_digits) -> list[float | None]:
            return [*row.per_1000_words.round(digits), *row.per_100_units.round(digits)]

        slopes = {id(rate): round_estimates(trend, 6) for trend in self.trends for _, rate in trend.points}
        no_slopes, no_counts = [None] * 6 if self.trends else [], [None] * len(self.count_columns)
        for name, rates, differences in (
            ("model", self.rates, self.differences),
            ("corrected", self.corrected_rates, self.corrected_differences),
        ):
            for rate in rates:
                values = [level.value for level in rate.levels]
                yield [
                    name,
                    rate.group,
                    None,
                    *rate.counts,
                    *round_estimates(rate),
                    *values,
                    *slopes.get(id(rate), no_slopes),
                ]
            for row in differences:
                # A key that differs has no one value.
                pairs = zip(row.rate.levels, row.baseline.levels, strict=True)
                shared = [level.value if level == baseline_level else None for level, baseline_level in pairs]
                yield [name, row.group, row.baseline_group, *no_counts, *round_estimates(row), *shared, *no_slopes]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table (.csv), the report (.html) or a figure (.svg, .pdf, .png) to `path`.

        The report holds the text, so it reads the corpus again unless `compute_rates` had `keep_text`.
        """
        path = Path(path)
        extension = get_output_format(path, RATE_EXTENSIONS)
        check_output_path(path, self._input_paths)
        if extension == "csv":
            self._save_csv(path)
        elif extension == "html":
            self._save_report(path)
        else:
            require_matplotlib()
            from metaverb.figures.rates import draw_rates
            from metaverb.figures.style import save_figure

            save_figure(lambda: draw_rates(self.counts, self.rates, self.corrected_rates, self.trends), path)

    def _save_report(self, path: Path) -> None:
        from metaverb.report.builder import render_report

        chunks = self._pipeline.iter_results(self.counts.pos) if self._chunks is None else self._chunks
        with open_output_stream(path) as stream:
            stream.write(render_report(chunks, self.counts, self.corrected_rates, self._pipeline.describe_filters()))

    @override
    def _iter_blocks(self) -> Iterator[TextTable | str]:
        yield from self._iter_rate_blocks(self.rates, self.differences)
        if self.trends:
            rows = [(trend.series, trend.per_1000_words, trend.per_100_units) for trend in self.trends]
            digits = [0, *(choose_slope_digits(slopes) for slopes in list(zip(*rows, strict=True))[1:])]
            yield TextTable((f"slope per {self.trends[0].key.step_name}", *self.rate_columns), rows, digits)
        if len(self.trends) == MAX_SERIES:
            yield f"Only the {MAX_SERIES} series with the most metaphors have a slope."
        yield self.note
        if self.corrected_rates:
            yield "Corrected from the reviewed sample:"
            yield from self._iter_rate_blocks(self.corrected_rates, self.corrected_differences)
        if self.selection:
            yield self.selection

    def _iter_rate_blocks(self, rates: Sequence[Rate], differences: Sequence[Difference]) -> Iterator[TextTable | str]:
        columns = (" / ".join(self.counts.by), *self.count_columns, *self.rate_columns)
        digits = choose_rate_digits(rates)
        cells = ((rate.group, *rate.counts, rate.per_1000_words, rate.per_100_units) for rate in rates)
        yield TextTable(columns, cells, [1] * (len(columns) - 2) + [digits, 1])
        # Along a long series, the slope says more than each year's difference from one.
        if self.trends and len(self.counts.keys) == 1 and len(rates) > MAX_PAIRWISE_GROUPS:
            return
        if rows := [(row.name, row.per_1000_words, row.per_100_units) for row in differences]:
            yield TextTable(("difference", *self.rate_columns), rows[:_MAX_DISPLAYED_DIFFERENCES], [1, digits, 1])
        if len(rows) > _MAX_DISPLAYED_DIFFERENCES:
            yield f"{len(rows) - _MAX_DISPLAYED_DIFFERENCES:,} more differences are in the CSV (-o NAME.csv)."


def create_rate_table(
    pipeline: Pipeline,
    pos: PosSet | None,
    by: Sequence[str],
    cluster_field: str | None,
    sheet_path: Path | None,
    keep_text: bool,
) -> RateTable:
    """Run `pipeline` and compute its rates. The parameters are those of `Corpus.compute_rates`."""
    sheet = read_sheet(sheet_path) if sheet_path else None
    is_default_pos, pos = not pos, pos or (sheet.pos if sheet else VERB_POS)
    population = Population(sheet) if sheet else None
    after_read: Stage = iter
    if population and (pipeline.has_filters or pos != population.sheet.pos):
        after_read = population.record_unfiltered
    results: Iterable[DocumentChunk] = pipeline.iter_results(pos, after_read)
    kept_chunks = list(results) if keep_text else None
    locator = population.locate_units if population else None
    counts = count_units(kept_chunks or results, by, cluster_field, pos, locator)
    rates = [compute_rate(group, counts.threshold) for group in counts.groups]
    corrected_rates = compute_corrected_rates(counts, population) if population else []
    input_paths = [*pipeline.list_files(), *filter(None, [sheet_path])]
    selection = pipeline.describe_selection(pos, is_default_pos)
    return RateTable(rates, corrected_rates, counts, selection, pipeline, input_paths, kept_chunks)
