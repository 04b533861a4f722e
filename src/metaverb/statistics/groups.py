"""Split the cells and units of a corpus into groups, by the levels of the keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaverb.review.unit_ids import UnitLocation
from metaverb.statistics.clusters import Clustering
from metaverb.statistics.intervals import Denominator, FloatArray, IndexArray
from metaverb.statistics.keys import MISSING_VALUE, GroupKey, Level

# Up to this many combinations of levels, those that have words but no unit are groups too, with a rate of 0.
_MAX_COMPLETE_GROUPS = 5000

# A key, its levels, and the index of the level of each cell (for metadata) or of each unit.
type KeyColumn = tuple[GroupKey, Sequence[Level], IndexArray]


class UnitColumns(NamedTuple):
    """Each unit's cell and score, and its location if those were requested."""

    cell_indices: IndexArray
    scores: FloatArray
    locations: Sequence[UnitLocation] = ()


@dataclass(frozen=True, eq=False)
class Subcorpus:
    """The cells that share the levels of the metadata keys."""

    levels: tuple[Level, ...]
    cell_indices: IndexArray
    clustering: Clustering
    words: Denominator

    @cached_property
    def cluster_count(self) -> int:
        """The number of its speakers, or of whatever else `Clustering.counted_name` says."""
        return len(set(self.clustering.counted_ids[self.cell_indices].tolist()))


@dataclass(frozen=True, eq=False)
class Group:
    """The units that share the levels of all keys. A group by a unit field has all the words of its subcorpus."""

    keys: Sequence[GroupKey]
    levels: tuple[Level, ...]
    # The rank of each level within its key.
    level_indices: tuple[int, ...]
    subcorpus: Subcorpus
    # The cells that have units, and per unit its index into those.
    cell_indices: IndexArray
    unit_cell_indices: IndexArray
    scores: FloatArray
    locations: Sequence[UnitLocation]

    @property
    def name(self) -> str:
        """The labels of the levels, or "all"."""
        return format_levels(self.levels)

    def sum_by_cell(self, weights: FloatArray | None) -> FloatArray:
        """Return the sum of the units' `weights`, or with None their number, for each of `cell_indices`."""
        return np.bincount(self.unit_cell_indices, weights, len(self.cell_indices)).astype(float, copy=False)


def format_levels(levels: Sequence[Level]) -> str:
    """Return the name of the group or series that has these `levels`."""
    return " / ".join(level.label for level in levels) or "all"


def omit_level[T](levels: tuple[T, ...], index: int) -> tuple[T, ...]:
    """Return `levels` without the one at `index`."""
    return levels[:index] + levels[index + 1 :]


def create_groups(
    columns: Sequence[KeyColumn],
    clustering: Clustering,
    word_counts: FloatArray,
    units: UnitColumns,
    min_score: float = -np.inf,
) -> tuple[list[Subcorpus], list[Group]]:
    """Return the subcorpora, and the groups sorted by each key in turn. An unordered unit field goes by frequency.

    Args:
        columns: One per key.
        clustering: The clusters of the cells.
        word_counts: Per cell.
        units: The units.
        min_score: Frequency is that of the units with at least this score, and then that of all.
    """
    keys = [key for key, _, _ in columns]
    columns = [_sort_by_frequency(*column, units.scores >= min_score) for column in columns]
    cell_columns = [indices for key, _, indices in columns if not key.is_unit_field]
    unit_columns = [indices for key, _, indices in columns if key.is_unit_field]
    cell_levels = [levels for key, levels, _ in columns if not key.is_unit_field]
    subcorpora = {
        combination: Subcorpus(
            tuple(levels[index] for levels, index in zip(cell_levels, combination, strict=True)),
            cells,
            clustering,
            Denominator(clustering.ids[:, cells], word_counts[cells]),
        )
        for combination, cells in _split_rows(cell_columns, len(word_counts)).items()
    }
    all_columns = [*(indices[units.cell_indices] for indices in cell_columns), *unit_columns]
    members = _split_rows(all_columns, len(units.scores), units.cell_indices)
    unit_combinations = {combination[len(cell_columns) :] for combination in members} if unit_columns else {()}
    if not unit_columns or len(subcorpora) * len(unit_combinations) <= _MAX_COMPLETE_GROUPS:
        for first, second in product(subcorpora, unit_combinations):
            members.setdefault(first + second, np.zeros(0, np.intp))

    key_order = np.argsort(np.argsort([key.is_unit_field for key in keys], kind="stable")).tolist()
    groups = {}
    for combination, indices in members.items():
        level_indices = tuple(combination[index] for index in key_order)
        levels = tuple(column[1][index] for column, index in zip(columns, level_indices, strict=True))
        cells, starts_cell = units.cell_indices[indices], np.ones(len(indices), bool)
        starts_cell[1:] = cells[1:] != cells[:-1]
        locations = [units.locations[index] for index in indices.tolist()] if units.locations else ()
        subcorpus = subcorpora[combination[: len(cell_columns)]]
        groups[level_indices] = Group(
            keys,
            levels,
            level_indices,
            subcorpus,
            cells[starts_cell],
            starts_cell.cumsum() - 1,
            units.scores[indices],
            locations,
        )
    return list(subcorpora.values()), [groups[level_indices] for level_indices in sorted(groups)]


def _sort_by_frequency(
    key: GroupKey, levels: Sequence[Level], indices: IndexArray, is_ranked: NDArray[np.bool_]
) -> KeyColumn:
    if not key.is_unit_field or key.is_ordered:
        return key, levels, indices
    is_missing = [level.label == MISSING_VALUE for level in levels]
    order = np.lexsort([-np.bincount(indices), -np.bincount(indices, is_ranked), is_missing])
    return key, [levels[index] for index in order.tolist()], np.argsort(order)[indices]


def _split_rows(
    columns: Sequence[IndexArray], row_count: int, tiebreaker: IndexArray | None = None
) -> dict[tuple[int, ...], IndexArray]:
    """Return the row indices for each combination of values in `columns`, sorted by `tiebreaker`."""
    if not row_count:
        return {}
    order = np.lexsort([np.arange(row_count) if tiebreaker is None else tiebreaker, *columns])
    starts_run = np.zeros(row_count, bool)
    starts_run[0] = True
    for column in columns:
        starts_run[1:] |= np.diff(column[order]) != 0
    starts = np.flatnonzero(starts_run)
    combinations = zip(*(column[order[starts]].tolist() for column in columns), strict=True) if columns else [()]
    runs = (order[start:end] for start, end in pairwise([*starts.tolist(), row_count]))
    return dict(zip(combinations, runs, strict=True))
