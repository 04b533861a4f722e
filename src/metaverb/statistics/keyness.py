"""Keyness: the metaphorical items that a group uses more or less, per word, than the other groups together.

The log-likelihood treats every word as independent, so it only describes. The p-value is from a t-test whose variance
comes from leaving out whole clusters: an item that one document repeats has a t of about 1, however often it occurs.
"""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from metaverb.errors import MetaverbError
from metaverb.statistics.counts import CountTable, ItemCounts
from metaverb.statistics.groups import Group
from metaverb.statistics.intervals import MIN_CLUSTER_COUNT, FloatArray, IndexArray
from metaverb.statistics.item_tests import ItemMatrix, compute_t_values
from metaverb.statistics.keys import MISSING_VALUE
from metaverb.statistics.student_t import compute_t_cdf

SIGNIFICANCE_LEVEL = 0.05
# With more groups, an item that a group neither uses nor is expected to use has no row.
_MAX_COMPLETE_GROUPS = 20


class KeyItem(NamedTuple):
    """One item in one group, against the reference: all other groups."""

    item: str
    group: str
    count: int  # type: ignore[assignment]  # the column's name hides tuple.count
    reference_count: int
    # The binary logarithm of the ratio of the two rates per word. A count of 0 is taken as 0.5.
    log_ratio: float
    log_likelihood: float
    # The group's documents that have the item.
    document_count: int
    # Both are None if the group or its reference is a single cluster.
    p_adjusted: float | None
    p_value: float | None
    # Whether the group's rate is the higher. With a count of 0, the sign of `log_ratio` may not say.
    is_overused: bool

    @property
    def is_key(self) -> bool:
        """Whether the difference is significant, at a false discovery rate of 5%."""
        return self.p_adjusted is not None and self.p_adjusted < SIGNIFICANCE_LEVEL


def select_compared_groups(table: CountTable) -> list[Group]:
    """Return the groups of `table` that have words and a value for every key.

    Raises:
        MetaverbError: A key is a unit field, or fewer than two groups remain.
    """
    if key := next((key for key in table.keys if key.is_unit_field), None):
        raise MetaverbError(
            f"--by {key.name}: keyness compares groups of texts, and {key.name} is a field of a unit. "
            f"Name a metadata field, or use --of {key.name.removeprefix('unit.')}."
        )
    groups = [group for group in table.groups if group.subcorpus.words.total]
    groups = [group for group in groups if all(level.label != MISSING_VALUE for level in group.levels)]
    if len(groups) < 2:
        raise MetaverbError(
            f"Keyness compares two or more groups, and --by {' --by '.join(table.by)} gives {len(groups)}. "
            "Name a field whose values differ between the texts."
        )
    return groups


def compute_keyness(table: CountTable) -> list[KeyItem]:
    """Return a row per group and item of `table`: by group, overused items first, then by ascending p-value.

    Raises:
        MetaverbError: The keys of `table` do not divide its texts into two or more groups.
    """
    groups = select_compared_groups(table)
    sample = _Sample(table, groups)
    columns = [sample.compare_group(group, len(groups) <= _MAX_COMPLETE_GROUPS) for group in groups]
    testable_count = sum(p_values is not None for *_, p_values in columns)
    p_values = np.concatenate([np.full(len(items), np.nan) if p is None else p for items, *_, p in columns])
    is_tested = sample.is_frequent[np.concatenate([items for items, *_ in columns])] & ~np.isnan(p_values)
    adjusted = p_values.copy()
    adjusted[is_tested] = adjust_p_values(p_values[is_tested], testable_count * int(sample.is_frequent.sum()))

    rows, start = [], 0
    for group, (items, counts, document_counts, _) in zip(groups, columns, strict=True):
        name, word_count, span = group.name, group.subcorpus.words.total, slice(start, start + len(items))
        sizes = (counts, sample.item_totals[items] - counts, word_count, sample.word_total - word_count)
        log_ratios, log_likelihoods = compute_log_ratio(*sizes), compute_log_likelihood(*sizes)
        is_overused = counts * sizes[3] > sizes[1] * word_count
        order = np.lexsort([-log_likelihoods, np.nan_to_num(p_values[span]), ~is_overused])
        numbers = (
            items,
            counts,
            sizes[1],
            log_ratios,
            log_likelihoods,
            document_counts,
            adjusted[span],
            p_values[span],
            is_overused,
        )
        rows += [
            KeyItem._make(
                (table.items.names[item], name, *values, *([None] * 2 if isnan(p) else [p_adjusted, p]), is_higher)
            )
            for item, *values, p_adjusted, p, is_higher in zip(
                *(column[order].tolist() for column in numbers), strict=True
            )
        ]
        start = span.stop
    return rows


def select_top_items(rows: Sequence[KeyItem], max_count: int) -> list[KeyItem]:
    """Return the first `max_count` of one group's `rows` that it overuses."""
    return [row for row in rows[:max_count] if row.is_overused]


def describe_tests(table: CountTable, rows: Sequence[KeyItem]) -> str:
    """Return a note on how the p-values of `rows`, from `table`, were computed, and why any are missing."""
    names = table.clustering.names
    sentences = [
        f"Each p-value is from a t-test over {table.clustering.plural_name}, and is adjusted for all "
        "tests (Benjamini-Hochberg). The log-likelihood ignores clustering, and only describes."
    ]
    if any(row.p_adjusted is None for row in rows):
        sentences.append(f"There is no test where a group or its reference is a single {names[-1]}.")
    if any(level.label == MISSING_VALUE for group in table.groups for level in group.levels):
        sentences.append(f"Text with no {' or no '.join(table.by)} is left out.")
    return " ".join(filter(None, [*sentences, table.clustering.describe_nesting()]))


def compute_log_ratio(
    counts: IndexArray, reference_counts: IndexArray, word_count: float, reference_word_count: float
) -> FloatArray:
    """Return log2 of `counts` per `word_count` over `reference_counts` per `reference_word_count`, with 0.5 for 0."""
    ratios: FloatArray = np.maximum(counts, 0.5) / np.maximum(reference_counts, 0.5) * reference_word_count / word_count
    return np.log2(ratios)


def compute_log_likelihood(
    counts: IndexArray, reference_counts: IndexArray, word_count: float, reference_word_count: float
) -> FloatArray:
    """Return G² of `counts` in `word_count` words against `reference_counts` in `reference_word_count` words."""
    rates = (counts + reference_counts) / (word_count + reference_word_count)
    terms = [
        observed * np.log(np.maximum(observed, 1) / (rates * size))
        for observed, size in ((counts, word_count), (reference_counts, reference_word_count))
    ]
    statistics: FloatArray = np.maximum(2 * (terms[0] + terms[1]), 0)
    return statistics


def adjust_p_values(p_values: FloatArray, test_count: int) -> FloatArray:
    """Return Benjamini and Hochberg's adjustment of `p_values`, which are among `test_count`. The others count as 1."""
    order = np.argsort(-p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(p_values[order] * test_count / np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


class _Sample:
    """The cells of the compared groups, with the occurrences of the items in them."""

    def __init__(self, table: CountTable, groups: Sequence[Group]) -> None:
        clustering, item_count = table.clustering, len(table.items.names)
        is_compared = np.zeros(len(table.word_counts), bool)
        is_compared[np.concatenate([group.subcorpus.cell_indices for group in groups])] = True
        self._word_counts, self._document_ids = table.word_counts * is_compared, clustering.document_ids
        indices = np.flatnonzero(is_compared[table.items.cell_indices])
        indices = indices[np.argsort(table.items.cell_indices[indices], kind="stable")]
        self._items, self._cells = table.items.item_indices[indices], table.items.cell_indices[indices]
        self._cell_starts = np.searchsorted(self._cells, np.arange(len(is_compared) + 1))
        self.word_total, self.item_totals = self._word_counts.sum(), np.bincount(self._items, minlength=item_count)
        # Rarer items could hardly be significant, and would cost the others power. The rule ignores the groups.
        ranges = _count_distinct(self._items, clustering.ids[-1, self._cells], item_count)
        self.is_frequent = ranges >= MIN_CLUSTER_COUNT
        self._frequency_order = np.argsort(-self.item_totals)
        self._negated_totals = -self.item_totals[self._frequency_order]
        is_tested = self.is_frequent[self._items]
        occurrences = ItemCounts(table.items.names, self._items[is_tested], self._cells[is_tested])
        self._matrices = [ItemMatrix(ids, self._word_counts, occurrences) for ids in clustering.ids]

    def compare_group(
        self, group: Group, is_complete: bool
    ) -> tuple[IndexArray, IndexArray, IndexArray, FloatArray | None]:
        """Return the items that get a row, and their counts, document counts and p-values in `group`."""
        cells, word_count = group.subcorpus.cell_indices, group.subcorpus.words.total
        starts, lengths = self._cell_starts[cells], self._cell_starts[cells + 1] - self._cell_starts[cells]
        occurrences = np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
        min_total = 1 if is_complete else int(np.ceil(self.word_total / word_count))
        expected_items = self._frequency_order[: np.searchsorted(self._negated_totals, -min_total, "right")]
        items = np.union1d(self._items[occurrences], expected_items)
        rows = np.searchsorted(items, self._items[occurrences])
        counts = np.bincount(rows, minlength=len(items))
        document_counts = _count_distinct(rows, self._document_ids[self._cells[occurrences]], len(items))
        return items, counts, document_counts, self._test_items(cells, items) if len(cells) > 1 else None

    def _test_items(self, cells: IndexArray, items: IndexArray) -> FloatArray | None:
        is_member = np.zeros(len(self._word_counts), bool)
        is_member[cells] = True
        sides = [matrix.split_cells(is_member) for matrix in self._matrices]
        if len(sides) > 1 and sides[0] is None:  # one speaker is compared by documents
            sides = [sides[1]]
        if None in sides:
            return None
        t_values, degrees = (values[items] for values in compute_t_values(list(filter(None, sides))))
        p_values, is_tested = np.ones(len(items)), self.is_frequent[items]
        arguments = zip(t_values[is_tested].tolist(), degrees[is_tested].tolist(), strict=True)
        p_values[is_tested] = [2 * compute_t_cdf(-t, degrees_of_freedom) for t, degrees_of_freedom in arguments]
        return p_values


def _count_distinct(items: IndexArray, ids: IndexArray, item_count: int) -> IndexArray:
    return np.bincount(np.unique(ids * item_count + items) % max(item_count, 1), minlength=item_count)
