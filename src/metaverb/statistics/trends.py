"""The slope of a rate along an ordered metadata field: least squares, weighted by the rate's denominator."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from metaverb.statistics.counts import CountTable
from metaverb.statistics.groups import Subcorpus, format_levels, omit_level
from metaverb.statistics.intervals import (
    ClusterIds,
    Estimate,
    FloatArray,
    Variance,
    compute_effective_count,
    compute_interval,
    has_min_clusters,
)
from metaverb.statistics.keys import GroupKey, Level
from metaverb.statistics.rates import Rate

# Between two points, the difference says it all.
_MIN_POINT_COUNT = 3
# Each series costs a pass over the cells, and `--by lemma --by year` has thousands.
MAX_SERIES = 100


class Line(NamedTuple):
    """A fitted line. It passes through the weighted means of the coordinates and of the rate."""

    slope: Estimate
    mean_coordinate: float = 0
    mean_rate: float = 0

    def predict_rate(self, coordinate: float) -> float:
        """Return the rate on the line at `coordinate`."""
        return self.mean_rate + (self.slope.value or 0) * (coordinate - self.mean_coordinate)


class Trend(NamedTuple):
    """A series of rates along the ordered `key`, with a line for each measure. Slopes are per `key.step_name`."""

    key: GroupKey
    # The levels of the other keys.
    levels: tuple[Level, ...]
    # In ascending order, each with its level of `key`.
    points: list[tuple[Level, Rate]]
    word_line: Line
    unit_line: Line

    @property
    def series(self) -> str:
        """The name of the series, or "all"."""
        return format_levels(self.levels)

    @property
    def per_1000_words(self) -> Estimate:
        """The slope of the rate per 1,000 words."""
        return self.word_line.slope

    @property
    def per_100_units(self) -> Estimate:
        """The slope of the rate per 100 units."""
        return self.unit_line.slope


def compute_trends(table: CountTable, rates: Sequence[Rate]) -> list[Trend]:
    """Return a trend per series along the ordered metadata key that has the most values, if there is one.

    Args:
        table: The counts. Lines are fitted to its exact coordinates, so the width of bins does not change them.
        rates: The model's rate for each of its groups. Of many series, those with the most metaphors get a trend.
    """
    value_counts = {
        index: len(np.unique(coordinates[~np.isnan(coordinates)])) for index, coordinates in table.coordinates.items()
    }
    if max(value_counts.values(), default=0) < _MIN_POINT_COUNT:
        return []
    index = max(value_counts, key=value_counts.__getitem__)
    metadata_index = list(table.coordinates).index(index)
    # A year in which a domain does not occur still has words, even if it has no group.
    subcorpora: defaultdict[tuple[Level, ...], list[Subcorpus]] = defaultdict(list)
    for subcorpus in table.subcorpora:
        if subcorpus.levels[metadata_index].coordinate is not None:
            subcorpora[omit_level(subcorpus.levels, metadata_index)].append(subcorpus)
    series: defaultdict[tuple[Level, ...], list[Rate]] = defaultdict(list)
    for rate in sorted(rates, key=lambda rate: omit_level(rate.source.level_indices, index)):
        if rate.levels[index].coordinate is not None:
            series[omit_level(rate.levels, index)].append(rate)
    largest = set(sorted(series, key=lambda levels: -sum(rate.metaphor_count for rate in series[levels]))[:MAX_SERIES])
    return [
        Trend(
            table.keys[index],
            levels,
            [(rate.levels[index], rate) for rate in members],
            *_fit_series(
                table, index, members, subcorpora[omit_level(members[0].source.subcorpus.levels, metadata_index)]
            ),
        )
        for levels, members in series.items()
        if levels in largest
    ]


def choose_slope_digits(slopes: Iterable[Estimate]) -> int:
    """Return the number of decimals that gives the steepest of `slopes` two significant digits, at least 2."""
    largest_slope = max(abs(slope.value or 0) for slope in slopes) or 1
    return min(max(1 - math.floor(math.log10(largest_slope)), 2), 6)


def _fit_series(table: CountTable, index: int, rates: Sequence[Rate], subcorpora: Sequence[Subcorpus]) -> list[Line]:
    metaphor_counts, unit_counts = np.zeros((2, len(table.word_counts)))
    for group in (rate.source for rate in rates):
        metaphor_counts[group.cell_indices] = group.sum_by_cell((group.scores >= table.threshold).astype(float))
        unit_counts[group.cell_indices] = group.sum_by_cell(None)
    cells = np.concatenate([subcorpus.cell_indices for subcorpus in subcorpora])
    cluster_ids, coordinates = table.clustering.ids[:, cells], table.coordinates[index][cells]
    lines = [
        fit_line(cluster_ids, coordinates, scale * metaphor_counts[cells], denominators[cells])
        for scale, denominators in ((1000, table.word_counts), (100, unit_counts))
    ]
    if has_min_clusters(cluster_ids[:, unit_counts[cells] > 0]):
        return lines
    return [line._replace(slope=Estimate(line.slope.value)) for line in lines]


def fit_line(
    cluster_ids: ClusterIds, coordinates: FloatArray, numerators: FloatArray, denominators: FloatArray
) -> Line:
    """Regress `numerators / denominators` on `coordinates`, with a jackknife interval. Each has a value per cell."""
    mask = denominators > 0
    cluster_ids, coordinates, numerators, weights = (
        cluster_ids[:, mask],
        coordinates[mask],
        numerators[mask],
        denominators[mask],
    )
    if not mask.any() or coordinates.min() == coordinates.max():
        return Line(Estimate(None))
    mean_coordinate = float(coordinates @ weights / weights.sum())
    offsets = coordinates - mean_coordinate
    moments = np.stack([weights, weights * offsets, weights * offsets**2, numerators, numerators * offsets])
    totals = moments.sum(axis=1)
    slope = float(totals[4] / totals[2])
    variances: list[Variance] = []
    for ids in cluster_ids:
        # A series within one document, or of one speaker, varies only by the other.
        _, indices = np.unique(ids if ids.min() < ids.max() else cluster_ids[-1], return_inverse=True)
        sums = np.stack([np.bincount(indices, moment) for moment in moments])
        weight, offset, square, numerator, product = totals[:, None] - sums
        determinants = weight * square - offset**2
        if determinants.min() <= 1e-12 * totals[0] * totals[2]:  # one cluster alone determines the slope
            variances = []
            break
        slopes = (weight * product - offset * numerator) / determinants
        degrees_of_freedom = max(compute_effective_count(sums[0]) - 1, 1)
        variances.append(Variance((len(slopes) - 1) * float(slopes.var()), degrees_of_freedom, len(slopes)))
    return Line(compute_interval(slope, variances), mean_coordinate, float(totals[3] / totals[0]))
