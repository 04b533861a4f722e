"""Metaphorical units per 1,000 words and per 100 units, and the differences between groups."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from metaverb.io.unit_fields import get_unit_noun
from metaverb.statistics.counts import CountTable
from metaverb.statistics.groups import Group, omit_level
from metaverb.statistics.intervals import (
    MIN_CLUSTER_COUNT,
    Denominator,
    Estimate,
    FloatArray,
    Ratio,
    estimate_difference,
    estimate_ratio,
)
from metaverb.statistics.keys import MISSING_VALUE, GroupKey, Level

MAX_PAIRWISE_GROUPS = 6
# Among more, such as the subjects of all verbs, uncorrected differences mislead. Keyness is for those.
_MAX_STRATA = 200


class Rate(NamedTuple):
    """A group's counts and rates. Corrected counts are fractional."""

    source: Group
    unit_count: float
    metaphor_count: float
    word_ratio: Ratio
    unit_ratio: Ratio

    @property
    def group(self) -> str:
        """The name of the group."""
        return self.source.name

    @property
    def levels(self) -> tuple[Level, ...]:
        """The group's level of each key."""
        return self.source.levels

    @property
    def word_count(self) -> int:
        """The number of words."""
        return int(self.source.subcorpus.words.total)

    @property
    def counts(self) -> tuple[int, int, int, int]:
        """The numbers of clusters, words, units and metaphors, rounded."""
        return self.source.subcorpus.cluster_count, self.word_count, round(self.unit_count), round(self.metaphor_count)

    @property
    def per_1000_words(self) -> Estimate:
        """Metaphorical units per 1,000 words."""
        return self.word_ratio.estimate

    @property
    def per_100_units(self) -> Estimate:
        """Metaphorical units per 100 units of the selected parts of speech."""
        return self.unit_ratio.estimate


class Difference(NamedTuple):
    """The rates of one group minus those of another."""

    rate: Rate
    baseline: Rate
    per_1000_words: Estimate
    per_100_units: Estimate

    @property
    def group(self) -> str:
        """The name of the first group."""
        return self.rate.group

    @property
    def baseline_group(self) -> str:
        """The name of the group that is subtracted."""
        return self.baseline.group

    @property
    def name(self) -> str:
        """Both names, with the levels that they share stated once, such as "war: Labour - Conservative"."""
        pairs = [
            (first.label, second.label) for first, second in zip(self.rate.levels, self.baseline.levels, strict=True)
        ]
        shared = " / ".join(first for first, second in pairs if first == second)
        contrast = " - ".join(" / ".join(pair[side] for pair in pairs if pair[0] != pair[1]) for side in (0, 1))
        return f"{shared}: {contrast}" if shared else contrast


def compute_rate(group: Group, threshold: float) -> Rate:
    """Return the rate of `group`, where a unit is metaphorical if its score reaches `threshold`."""
    return compute_weighted_rate(group, (group.scores >= threshold).astype(float), None)


def compute_weighted_rate(group: Group, metaphor_weights: FloatArray, unit_weights: FloatArray | None) -> Rate:
    """Return the rate of `group`, given how much each of its units counts as a metaphor, and as a unit (None is 1)."""
    cluster_ids = group.subcorpus.clustering.ids[:, group.cell_indices]
    metaphor_counts, units = (
        group.sum_by_cell(metaphor_weights),
        Denominator(cluster_ids, group.sum_by_cell(unit_weights)),
    )
    return Rate(
        group,
        units.total,
        float(metaphor_counts.sum()),
        estimate_ratio(cluster_ids, metaphor_counts, group.subcorpus.words, 1000),
        estimate_ratio(cluster_ids, metaphor_counts, units, 100),
    )


def compute_differences(rates: Sequence[Rate], by: Sequence[str]) -> list[Difference]:
    """Compare the levels of one key within those of the others, such as the parties within each domain.

    A few groups are compared in every pair, and more with the largest.

    Args:
        rates: Rates of groups of one table.
        by: The names of its keys. Groups by doc or lemma are not compared.
    """
    rates = [rate for rate in rates if all(level.label != MISSING_VALUE for level in rate.levels)]
    if {"doc", "lemma"} & set(by) or len(rates) < 2:
        return []
    return [
        Difference(
            rate,
            baseline,
            estimate_difference(rate.word_ratio, baseline.word_ratio),
            estimate_difference(rate.unit_ratio, baseline.unit_ratio),
        )
        for rate, baseline in _select_pairs(rates, rates[0].source.keys)
    ]


def find_contrast_index(keys: Sequence[GroupKey]) -> int:
    """Return the index of the one of `keys` whose levels are compared: metadata first, unordered first, last first."""
    return max(range(len(keys)), key=lambda index: (not keys[index].is_unit_field, not keys[index].is_ordered, index))


def _select_pairs(rates: Sequence[Rate], keys: Sequence[GroupKey]) -> Iterator[tuple[Rate, Rate]]:
    if len(rates) <= MAX_PAIRWISE_GROUPS and not any(key.is_unit_field for key in keys):
        yield from combinations(rates, 2)
        return
    index = find_contrast_index(keys)
    if keys[index].is_unit_field and keys[index].is_ordered:  # a histogram
        return
    strata: defaultdict[tuple[Level, ...], list[Rate]] = defaultdict(list)
    for rate in rates:
        strata[omit_level(rate.levels, index)].append(rate)
    is_pairwise = len({rate.levels[index] for rate in rates}) <= MAX_PAIRWISE_GROUPS
    # Among many domains, or decades within each, no one level is a natural baseline.
    has_baseline = not keys[index].is_unit_field and (len(keys) == 1 or not keys[index].is_ordered)
    if len(strata) > _MAX_STRATA or not (is_pairwise or has_baseline):
        return
    for stratum in strata.values():
        largest = max(stratum, key=lambda rate: rate.word_count)
        yield from (
            combinations(stratum, 2) if is_pairwise else ((rate, largest) for rate in stratum if rate is not largest)
        )


def choose_rate_digits(rates: Sequence[Rate]) -> int:
    """Return the decimals, at least 1, that give each of `rates` per 1,000 words two significant digits."""
    values = (rate.per_1000_words.value or 0 for rate in rates if rate.metaphor_count >= 1)
    return max(1 - math.floor(math.log10(min(filter(None, values), default=1))), 1)


def describe_intervals(table: CountTable, rates: Sequence[Rate]) -> str:
    """Return a note on how the intervals of `rates`, from `table`, were computed, and why any are missing."""
    names = table.clustering.names
    method = "a two-way jackknife" if len(names) > 1 else "a jackknife"
    sentences = [f"95% intervals come from leaving out one {', or one '.join(names)} at a time ({method})."]
    if any(rate.per_1000_words.low is None for rate in rates):
        clusters = f" and fewer than {MIN_CLUSTER_COUNT} ".join(f"{name}s" for name in names)
        sentences.append(
            f"None is given for a group with {get_unit_noun(table.pos)}s from fewer than {MIN_CLUSTER_COUNT} "
            f"{clusters}, or with no variation between them."
        )
    return " ".join(filter(None, [*sentences, table.clustering.describe_nesting()]))
