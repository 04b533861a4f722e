"""Figures of rates: a dot per group, or series along an ordered key."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from metaverb.figures.style import COLORS, MARKERS, MUTED_COLOR, WIDTH, add_note, format_label
from metaverb.io.unit_fields import get_unit_noun
from metaverb.statistics.counts import CountTable
from metaverb.statistics.groups import format_levels, omit_level
from metaverb.statistics.intervals import Estimate
from metaverb.statistics.keys import MISSING_VALUE, Level
from metaverb.statistics.rates import Rate, find_contrast_index
from metaverb.statistics.trends import Trend, choose_slope_digits

_MAX_ROWS = 32
_MAX_PANELS = 12
# Panels share a scale if the highest is at most this many times the lowest.
_MAX_SCALE_RATIO = 3
# The opacity of the model's rates beside corrected ones.
_MODEL_ALPHA = 0.4

type _Levels = tuple[Level, ...]


class _Measure(NamedTuple):
    label: str
    # The attribute of a `Rate` and of a `Trend` that holds its estimate, and that of a `Trend` that holds its line.
    estimate_attribute: str
    line_attribute: str

    def get_estimate(self, row: Rate | Trend) -> Estimate:
        estimate: Estimate = getattr(row, self.estimate_attribute)
        return estimate


def draw_rates(
    table: CountTable, rates: Sequence[Rate], corrected_rates: Sequence[Rate], trends: Sequence[Trend]
) -> Figure:
    """Return a figure of the `trends` of `table`, or else of its `rates`, beside any `corrected_rates`."""
    noun = get_unit_noun(table.pos)
    measures = [_Measure(f"Metaphorical {noun}s per 1,000 words", "per_1000_words", "word_line")]
    # Per 100 verbs of one domain or lemma is another question, which the table answers.
    if not any(key.is_unit_field for key in table.keys):
        measures.append(_Measure(f"Metaphorical {noun}s per 100 {noun}s", "per_100_units", "unit_line"))
    if trends and not corrected_rates:
        return _draw_trends(table, trends, measures)
    return _draw_groups(table, rates, corrected_rates, measures)


def _get_style(index: int) -> dict[str, Any]:
    return {"color": COLORS[index], "marker": MARKERS[index]}


def _describe_bars(table: CountTable, rates: Sequence[Rate]) -> str:
    has_interval = [rate.per_1000_words.low is not None for rate in rates]
    clusters = table.clustering.plural_name
    bars = f"Bars are 95% intervals, from a jackknife over {clusters}. " if any(has_interval) else ""
    return bars + ("" if all(has_interval) else f"An open point has no interval: too few {clusters}, or no variation.")


def _select_largest(sizes: Counter[_Levels], max_count: int) -> list[_Levels]:
    """Return the levels with the largest `sizes`, in their order. A missing value is shown only if it is alone."""
    candidates = [levels for levels in sizes if all(level.label != MISSING_VALUE for level in levels)] or list(sizes)
    largest = set(sorted(candidates, key=lambda levels: -sizes[levels])[:max_count])
    return [levels for levels in candidates if levels in largest]


def _describe_selection(shown: Sequence[_Levels], sizes: Counter[_Levels]) -> str:
    missing_count = sum(any(level.label == MISSING_VALUE for level in levels) for levels in sizes.keys() - shown)
    total = len(sizes) - missing_count
    selection = f"These are the {len(shown)} of {total:,} with the most metaphors. " if len(shown) < total else ""
    return selection + ("Missing values are not shown." if missing_count else "")


def _draw_groups(
    table: CountTable, rates: Sequence[Rate], corrected_rates: Sequence[Rate], measures: Sequence[_Measure]
) -> Figure:
    # With several keys, the compared one becomes the colour, if it has few enough levels.
    index = find_contrast_index(table.keys) if len(table.keys) > 1 else len(table.keys)
    if len({rate.levels[index : index + 1] for rate in rates}) > len(COLORS):
        index = len(table.keys)
    series = list(dict.fromkeys(rate.levels[index : index + 1] for rate in rates))
    sizes: Counter[_Levels] = Counter()
    for rate in rates:
        sizes[omit_level(rate.levels, index)] += round(rate.metaphor_count)
    row_keys = [key for key_index, key in enumerate(table.keys) if key_index != index]
    rows = _select_largest(sizes, _MAX_ROWS)
    row_indices = {levels: row_index for row_index, levels in enumerate(rows)}
    layers = [(rates, _MODEL_ALPHA), (corrected_rates, 1)] if corrected_rates else [(rates, 1)]
    dot_count = max(len(series), 1) * len(layers)

    row_height = 0.1 + 0.06 * dot_count if len(rows) > 8 else 0.2 + 0.08 * dot_count
    figure = Figure((WIDTH, 0.65 + 0.25 * (dot_count > 1) + row_height * max(len(rows), 1)))
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for layer_index, (layer_rates, alpha) in enumerate(layers):
            for rate in layer_rates:
                if (row_index := row_indices.get(omit_level(rate.levels, index))) is None:
                    continue
                series_index = series.index(rate.levels[index : index + 1])
                y = row_index + (series_index * len(layers) + layer_index - (dot_count - 1) / 2) * 0.66 / dot_count
                _draw_estimate(axes, y, measure.get_estimate(rate), _get_style(series_index) | {"alpha": alpha})
        axes.set(xlabel=measure.label, xlim=(0, axes.dataLim.x1 * 1.04 if axes.dataLim.x1 > 0 else 1))
        axes.grid(axis="x")
        axes.tick_params(axis="y", length=0)
        for row_index in range(0, len(rows) if dot_count > 1 or len(rows) > 8 else 0, 2):
            axes.axhspan(row_index - 0.5, row_index + 0.5, color="#F4F4F4", linewidth=0, zorder=0)
    panels[0].set_yticks(range(len(rows)), [format_label(format_levels(levels)) for levels in rows])
    panels[0].set(ylabel=format_label(" / ".join(key.name for key in row_keys)), ylim=(max(len(rows), 1) - 0.5, -0.5))
    entries = [(format_levels(levels), _get_style(number)) for number, levels in enumerate(series) if levels]
    if corrected_rates:
        style = {"color": MUTED_COLOR if entries else COLORS[0], "marker": "o"}
        entries += [("model", style | {"alpha": _MODEL_ALPHA}), ("corrected by review", style)]
    _add_legend(figure, entries)
    shown_rates = [rate for rate in rates if omit_level(rate.levels, index) in row_indices]
    add_note(figure, table.pos, [_describe_bars(table, shown_rates), _describe_selection(rows, sizes)])
    return figure


def _draw_estimate(axes: Axes, y: float, estimate: Estimate, style: dict[str, Any]) -> None:
    if estimate.low is not None and estimate.high is not None:
        axes.plot([estimate.low, estimate.high], [y, y], clip_on=False, color=style["color"], alpha=style["alpha"])
    if estimate.value is not None:
        face_color = "white" if estimate.low is None else style["color"]
        axes.plot(estimate.value, y, markerfacecolor=face_color, clip_on=False, zorder=3, **style)


def _add_legend(figure: Figure, entries: Sequence[tuple[str, dict[str, Any]]]) -> None:
    if entries:
        labels = [format_label(label) for label, _ in entries]
        column_count = max(80 // (max(map(len, labels)) + 8), 1)
        handles = [Line2D([], [], **style) for _, style in entries]
        figure.legend(handles, labels, loc="outside upper center", ncols=column_count)


def _draw_trends(table: CountTable, trends: Sequence[Trend], measures: Sequence[_Measure]) -> Figure:
    key = trends[0].key
    other_keys = [other for other in table.keys if other is not key]
    # A metadata key with few levels becomes the colour, and the other keys get a panel each.
    index = find_contrast_index(other_keys) if other_keys else 0
    series = list(dict.fromkeys(trend.levels[index : index + 1] for trend in trends))
    if len(series) > 4 or (other_keys and other_keys[index].is_unit_field):
        index, series = len(other_keys), [()]
    trends_by_panel: defaultdict[_Levels, list[Trend]] = defaultdict(list)
    sizes: Counter[_Levels] = Counter()
    for trend in trends:
        trends_by_panel[omit_level(trend.levels, index)].append(trend)
        sizes[omit_level(trend.levels, index)] += round(sum(rate.metaphor_count for _, rate in trend.points))
    shown = _select_largest(sizes, _MAX_PANELS)
    panels = [(levels, measure) for levels in shown for measure in (measures if len(shown) == 1 else measures[:1])]

    column_count = min(len(panels), 2 if len(panels) == 4 else 3)
    row_count = ceil(len(panels) / column_count)
    figure = Figure((WIDTH, 0.5 + row_count * ((2.3 if row_count == 1 else 1.45) + 0.12 * len(series))))
    for panel_index, (levels, measure) in enumerate(panels):
        axes = figure.add_subplot(row_count, column_count, panel_index + 1, sharex=next(iter(figure.axes), None))
        digits = choose_slope_digits(measure.get_estimate(trend) for each in shown for trend in trends_by_panel[each])
        members = {series.index(trend.levels[index : index + 1]): trend for trend in trends_by_panel[levels]}
        for series_index, trend in members.items():
            # Bins share their coordinate, so their bars would hide each other.
            offset = (series_index - (len(series) - 1) / 2) * 0.12 * (key.bin_width or 0)
            _draw_series(axes, trend, measure, _get_style(series_index), offset)
            slope = _format_slope(measure.get_estimate(trend), digits, column_count < 3)
            text_offset = (0, 3 + 9 * (len(series) - 1 - series_index))
            axes.annotate(
                slope, (0, 1), text_offset, "axes fraction", "offset points", color=COLORS[series_index], size=7
            )
        axes.set_title(format_label(format_levels(levels), 26) if levels else "", pad=6 + 9 * len(series))
        axes.xaxis.set_major_locator(MaxNLocator(12 // column_count, steps=[1, 2, 5, 10], integer=True))
        axes.grid(axis="y")
        if len(shown) == 1:
            axes.set(xlabel=format_label(key.name), ylabel=measure.label)
    heights = [axes.dataLim.y1 * 1.1 if axes.dataLim.y1 > 0 else 1 for axes in figure.axes]
    shares_scale = len(shown) > 1 and max(heights) <= _MAX_SCALE_RATIO * min(heights)
    for axes, height in zip(figure.axes, heights, strict=True):
        axes.set_ylim(0, max(heights) if shares_scale else height)
    if len(shown) > 1:
        figure.supxlabel(format_label(key.name))
        figure.supylabel(measures[0].label)
    _add_legend(figure, [(format_levels(levels), _get_style(number)) for number, levels in enumerate(series) if levels])
    shown_rates = [rate for levels in shown for trend in trends_by_panel[levels] for _, rate in trend.points]
    points = (
        f"Points are bins of {key.bin_width:g}{' years' * (key.step_name == 'year' and key.bin_width != 1)}."
        if key.bin_width
        else ""
    )
    lines = f"Lines are weighted least squares; above a panel is the slope per {key.step_name}, with its 95% interval."
    scales = "Each panel has its own scale." if len(shown) > 1 and not shares_scale else ""
    add_note(
        figure,
        table.pos,
        [points, _describe_bars(table, shown_rates), lines, scales, _describe_selection(shown, sizes)],
    )
    return figure


def _draw_series(axes: Axes, trend: Trend, measure: _Measure, style: dict[str, Any], offset: float) -> None:
    coordinates = [level.coordinate or 0 for level, _ in trend.points]
    estimates = [measure.get_estimate(rate) for _, rate in trend.points]
    points = [(x + offset, *estimate) for x, estimate in zip(coordinates, estimates, strict=True)]
    if bars := [(x, low, high) for x, _, low, high in points if low is not None]:
        axes.vlines(*zip(*bars, strict=True), color=style["color"], linewidth=0.8)
    dots = [(x, value, low is None) for x, value, low, _ in points if value is not None]
    if dots:
        x_values, y_values, is_open = zip(*dots, strict=True)
        face_colors = ["white" if flag else style["color"] for flag in is_open]
        area = 14 if len(dots) <= 20 else 8 if len(dots) <= 200 else 2
        edge = {"edgecolors": style["color"], "linewidths": 0.7, "marker": style["marker"]}
        axes.scatter(x_values, y_values, area, face_colors, clip_on=False, zorder=3, **edge)
    line = getattr(trend, measure.line_attribute)
    if line.slope.value is not None:
        ends = [coordinates[0], coordinates[-1]]
        axes.plot(ends, list(map(line.predict_rate, ends)), color=style["color"], linewidth=1.2, alpha=0.75)


def _format_slope(slope: Estimate, digits: int, is_named: bool) -> str:
    value, low, high = (None if number is None else f"{number:z.{digits}f}".replace("-", "−") for number in slope)
    return "no slope" if value is None else "slope " * is_named + value + (f" ({low} to {high})" if low else "")
