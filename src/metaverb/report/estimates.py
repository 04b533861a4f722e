"""The rates, trends and key items that the report displays. The statistics package computes all of them."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import groupby
from operator import attrgetter
from typing import Any

from metaverb.document import DocumentChunk
from metaverb.report.encoding import get_facet_id
from metaverb.statistics.counts import CountTable, count_units
from metaverb.statistics.groups import Group
from metaverb.statistics.keyness import compute_keyness, describe_tests, select_top_items
from metaverb.statistics.keys import MISSING_VALUE, GroupKey
from metaverb.statistics.rates import (
    MAX_PAIRWISE_GROUPS,
    Difference,
    Rate,
    compute_differences,
    compute_rate,
    describe_intervals,
)
from metaverb.statistics.trends import Line, Trend, compute_trends

_MAX_GROUPS = 64
_MAX_SERIES = 12
# The slider's steps, in hundredths. The finest is taken that needs no more than `_MAX_RATE_COUNT` rates.
_THRESHOLD_STEPS = (1, 5, 10, 25)
_MAX_RATE_COUNT = 3000
_ITEM_FIELDS = (("lemma",), ("domain",), ("domain", "topic"))
_MAX_KEYNESS_GROUPS = 20
# The page shows about this many items, divided among the groups.
_SHOWN_ITEM_COUNT = 14
# Enough that the page's own rounding is that of the exact value.
_DIGITS = 10


def encode_estimates(
    chunks: Sequence[DocumentChunk], table: CountTable, corrected_rates: Sequence[Rate]
) -> dict[str, Any]:
    """Return the estimates for each threshold of the slider, and those that hold at the results' own threshold.

    Args:
        chunks: The results.
        table: Their counts. If it has a trend, the groups are compared by its other keys, over the whole period.
        corrected_rates: The rates from a reviewed sample, if there is one.
    """
    trends = compute_trends(table, _compute_rates(table.groups, table.threshold))
    shown_trends = nlargest(_MAX_SERIES, trends, _get_trend_priority)
    series_ids = {id(rate.source) for trend in shown_trends for _, rate in trend.points}
    series_groups = [group for group in table.groups if id(group) in series_ids]
    pooled = _recount_units(chunks, table, [key for key in table.keys if key != trends[0].key]) if trends else table
    groups = _select_largest_groups(pooled.groups)
    group_count = len(groups) + len(series_groups)
    step = next((step for step in _THRESHOLD_STEPS if group_count * 100 <= _MAX_RATE_COUNT * step), 50)
    thresholds = sorted({hundredths / 100 for hundredths in range(0, 101, step)} | {table.threshold})
    corrected_ids = set(map(id, _select_largest_groups([rate.source for rate in corrected_rates])))
    corrected_rates = [rate for rate in corrected_rates if id(rate.source) in corrected_ids]
    has_pooled_metadata = any(not key.is_unit_field for key in pooled.keys)
    return {
        "thresholds": thresholds,
        "comparison": {
            **_encode_groups(pooled, groups),
            "groupCount": len(pooled.groups),
            "byThreshold": [_encode_rates(_compute_rates(groups, each), pooled.by) for each in thresholds],
        },
        "trend": _encode_trends(table, series_groups, trends, thresholds) if trends else None,
        "corrected": {
            **_encode_groups(table, [rate.source for rate in corrected_rates]),
            **_encode_rates(corrected_rates, table.by),
        },
        "keyness": _encode_keyness(chunks, pooled if has_pooled_metadata else table),
    }


def _compute_rates(groups: Sequence[Group], threshold: float) -> list[Rate]:
    return [compute_rate(group, threshold) for group in groups]


def _get_trend_priority(trend: Trend) -> tuple[bool, float]:
    return trend.series != MISSING_VALUE, sum(rate.metaphor_count for _, rate in trend.points)


def _select_largest_groups(groups: Sequence[Group]) -> list[Group]:
    largest_ids = set(map(id, nlargest(_MAX_GROUPS, groups, lambda group: len(group.scores))))
    return [group for group in groups if id(group) in largest_ids]


def _recount_units(
    chunks: Sequence[DocumentChunk], table: CountTable, keys: Sequence[GroupKey], item_fields: Sequence[str] = ()
) -> CountTable:
    """Count by `keys` with the clusters of `table`, which do not depend on the keys."""
    clustering = table.clustering
    is_default = len(clustering.names) > 1 or clustering.names[0] != clustering.counted_name
    cluster_field = None if is_default else clustering.counted_name
    by = [key.name + (f":{key.bin_width}" if key.bin_width else "") for key in keys]
    counts = count_units(chunks, by, cluster_field, table.pos, item_fields=item_fields)
    return replace(counts, clustering=replace(counts.clustering, enclosing_fields=clustering.enclosing_fields))


def _encode_groups(table: CountTable, groups: Sequence[Group]) -> dict[str, Any]:
    return {
        "by": table.by,
        "facetIds": list(map(get_facet_id, table.keys)),
        "groups": [{"name": group.name, "labels": [level.label for level in group.levels]} for group in groups],
        "note": describe_intervals(table, _compute_rates(groups, table.threshold)),
    }


def _encode_measures(row: Rate | Difference | Trend) -> dict[str, Any]:
    return {"words": row.per_1000_words.round(_DIGITS), "units": row.per_100_units.round(_DIGITS)}


def _encode_rates(rates: Sequence[Rate], by: Sequence[str], has_differences: bool = True) -> dict[str, Any]:
    indices = {id(rate): index for index, rate in enumerate(rates)}
    return {
        "rates": [{"counts": rate.counts, **_encode_measures(rate)} for rate in rates],
        "differences": [
            {"name": row.name, "pair": (indices[id(row.rate)], indices[id(row.baseline)]), **_encode_measures(row)}
            for row in (compute_differences(rates, by) if has_differences else ())
        ],
    }


def _encode_trends(
    table: CountTable, groups: Sequence[Group], trends: Sequence[Trend], thresholds: Sequence[float]
) -> dict[str, Any]:
    key, indices = trends[0].key, {id(group): index for index, group in enumerate(groups)}

    def encode_line(line: Line) -> tuple[float, float]:
        return line.mean_coordinate, line.mean_rate

    def encode_threshold(threshold: float) -> dict[str, Any]:
        assert table.model_info
        rates = _compute_rates(groups, threshold)
        fitted = compute_trends(replace(table, model_info=replace(table.model_info, threshold=threshold)), rates)
        series = [
            {
                "name": trend.series,
                "groupIndices": [indices[id(rate.source)] for _, rate in trend.points],
                "centers": {"words": encode_line(trend.word_line), "units": encode_line(trend.unit_line)},
                **_encode_measures(trend),
            }
            for trend in fitted
        ]
        return {**_encode_rates(rates, table.by, len(rates) <= MAX_PAIRWISE_GROUPS), "series": series}

    key_index = table.keys.index(key)
    return {
        **_encode_groups(table, groups),
        "keyIndex": key_index,
        "stepName": key.step_name,
        "coordinates": [group.levels[key_index].coordinate for group in groups],
        "omitsSeries": len(trends) > _MAX_SERIES,
        "byThreshold": list(map(encode_threshold, thresholds)),
    }


def _encode_keyness(chunks: Sequence[DocumentChunk], table: CountTable) -> dict[str, Any] | None:
    keys = [key for key in table.keys if not key.is_unit_field]
    compared_count = sum(
        bool(subcorpus.words.total) and all(level.label != MISSING_VALUE for level in subcorpus.levels)
        for subcorpus in table.subcorpora
    )
    if not 2 <= compared_count <= _MAX_KEYNESS_GROUPS:
        return None
    tables, shown_count = [], max(_SHOWN_ITEM_COUNT // compared_count, 3)
    for fields in _ITEM_FIELDS:
        counts = _recount_units(chunks, table, keys, fields)
        rows = compute_keyness(counts)
        top_rows = [
            {**row._asdict(), "is_key": row.is_key, "is_shown": rank < shown_count}
            for _, group_rows in groupby(rows, attrgetter("group"))
            for rank, row in enumerate(select_top_items(list(group_rows), len(rows)))
            if row.is_key or rank < shown_count
        ]
        key_count = sum(row.is_key and row.is_overused for row in rows)
        tables.append({"fields": fields, "rows": top_rows, "keyCount": key_count, "note": describe_tests(counts, rows)})
    return {**_encode_groups(counts, counts.groups), "tables": tables}
