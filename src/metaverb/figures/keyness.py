"""The figure of keyness: the log ratio of each group's leading items."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from metaverb.figures.style import COLORS, MUTED_COLOR, WIDTH, add_note, format_label
from metaverb.statistics.counts import CountTable
from metaverb.statistics.keyness import SIGNIFICANCE_LEVEL, KeyItem, select_top_items

_MAX_GROUPS = 8
_KEY_COLOR, _OTHER_COLOR = COLORS[0], "#C9CED3"


def draw_keyness(table: CountTable, items: Sequence[KeyItem], fields: Sequence[str]) -> Figure:
    """Return a panel per group of the keyness `items` of `table`. `fields` make up an item."""
    rows_by_group = defaultdict(list)
    for row in items:
        rows_by_group[row.group].append(row)
    key_counts = {name: sum(row.is_key and row.is_overused for row in rows) for name, rows in rows_by_group.items()}
    largest = set(sorted(key_counts, key=lambda name: -key_counts[name])[:_MAX_GROUPS])
    grid_row_count = max(ceil(len(largest) / 2), 1)
    max_item_count = (15, 10, 8, 8)[grid_row_count - 1]
    panels = {name: _select_items(rows, max_item_count) for name, rows in rows_by_group.items() if name in largest}
    item_count = max([3, *map(len, panels.values())])
    max_log_ratio = max([0.1, *(row.log_ratio for rows in panels.values() for row in rows)])

    figure = Figure((WIDTH, 0.6 + grid_row_count * (0.5 + 0.16 * item_count)))
    for index, (name, rows) in enumerate((panels or {"No metaphorical item": []}).items()):
        axes = figure.add_subplot(grid_row_count, 2, index + 1)
        _draw_items(axes, rows)
        axes.set(title=format_label(name, 26), xlim=(0, max_log_ratio * 1.03), ylim=(item_count - 0.4, -0.6))
        if index % 2 == 0:
            axes.set_ylabel(format_label(" / ".join(fields)))
    figure.align_ylabels()
    figure.supxlabel("Log ratio: log₂ of the group's rate per word over that of the other groups")
    labels = [f"key: adjusted p < {SIGNIFICANCE_LEVEL}", "not significant"]
    figure.legend([Patch(color=_KEY_COLOR), Patch(color=_OTHER_COLOR)], labels, loc="outside upper center", ncols=2)
    clusters = table.clustering.plural_name
    method = (
        f"Each group's overused items, by ascending p-value (t-tests over {clusters}, Benjamini-Hochberg). "
        "The numbers are the counts in the group and in the other groups."
    )
    selection = f"These are the {len(panels)} of {len(key_counts):,} groups with the most key items."
    add_note(figure, table.pos, [method, selection if len(panels) < len(key_counts) else ""])
    return figure


def _select_items(rows: Sequence[KeyItem], max_count: int) -> list[KeyItem]:
    """Return a group's leading `rows`. Those too rare to test, whose bars mislead, appear only if no other does."""
    top_rows = select_top_items(rows, max_count)
    return [row for row in top_rows if row.p_value != 1] or top_rows


def _draw_items(axes: Axes, rows: Sequence[KeyItem]) -> None:
    colors = [_KEY_COLOR if row.is_key else _OTHER_COLOR for row in rows]
    axes.barh(range(len(rows)), [row.log_ratio for row in rows], 0.68, color=colors or None)
    axes.set_yticks(range(len(rows)), [format_label(row.item, 26) for row in rows])
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    for index, row in enumerate(rows):
        counts, coordinates = f"{row.count:,} : {row.reference_count:,}", ("axes fraction", "data")
        axes.annotate(counts, (1.02, index), xycoords=coordinates, va="center", size=6.5, color=MUTED_COLOR)
