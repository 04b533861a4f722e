"""The key items of a corpus's groups, and their files."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, override

from metaverb.corpus.pipeline import Pipeline
from metaverb.errors import MetaverbError, format_names
from metaverb.figures import FIGURE_EXTENSIONS, require_matplotlib
from metaverb.io.errors import OptionError
from metaverb.io.output import check_output_path, get_output_format
from metaverb.io.unit_fields import TOPIC_FIELD, UNIT_FIELDS
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.statistics.counts import CountTable, count_units
from metaverb.statistics.keyness import (
    SIGNIFICANCE_LEVEL,
    KeyItem,
    compute_keyness,
    describe_tests,
    select_top_items,
)
from metaverb.statistics.tables import ResultTable, TextTable

KEYNESS_EXTENSIONS = ("csv", *FIGURE_EXTENSIONS)

_MAX_DISPLAYED_ITEMS = 15
_MAX_DISPLAYED_GROUPS = 20


@dataclass(frozen=True)
class KeynessTable(ResultTable):
    """The result of `Corpus.compute_keyness`."""

    # A row per group and item: by group, overused items first, then by ascending p-value.
    items: list[KeyItem] = field(repr=False)
    # The fields that make up an item.
    of: Sequence[str]
    counts: CountTable = field(repr=False)
    # Sentences on which units were counted.
    selection: str = field(repr=False)
    _input_paths: Sequence[Path] = field(repr=False)

    @property
    def key_items(self) -> list[KeyItem]:
        """The rows of `items` that a group uses significantly more than the others do."""
        return [row for row in self.items if row.is_key and row.is_overused]

    @property
    def note(self) -> str:
        """How the p-values were computed, and why any are missing."""
        return describe_tests(self.counts, self.items)

    @property
    @override
    def columns(self) -> Sequence[str]:
        return KeyItem._fields[:8]

    @override
    def iter_rows(self) -> Iterator[Sequence[Any]]:
        for row in self.items:
            p_adjusted = row.p_adjusted and float(f"{row.p_adjusted:.4g}")
            yield *row[:4], round(row.log_ratio, 3), round(row.log_likelihood, 3), row.document_count, p_adjusted

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write every row (.csv), or a figure of each group's leading items (.svg, .pdf, .png), to `path`."""
        path = Path(path)
        extension = get_output_format(path, KEYNESS_EXTENSIONS)
        check_output_path(path, self._input_paths)
        if extension == "csv":
            self._save_csv(path)
            return
        require_matplotlib()
        from metaverb.figures.keyness import draw_keyness
        from metaverb.figures.style import save_figure

        save_figure(lambda: draw_keyness(self.counts, self.items, self.of), path)

    @override
    def _iter_blocks(self) -> Iterator[TextTable | str]:
        if not self.items:
            yield f"No metaphorical unit has a {' and a '.join(self.of)}. {self.selection}".strip()
            return
        columns = (" / ".join(self.of), "count", "reference", "log ratio", "log-likelihood", "documents", "adjusted p")
        groups = [(name, list(rows)) for name, rows in groupby(self.items, attrgetter("group"))]
        for name, rows in groups[:_MAX_DISPLAYED_GROUPS]:
            key_count = sum(row.is_key and row.is_overused for row in rows)
            yield f"{name}: {key_count:,} key item(s), at an adjusted p below {SIGNIFICANCE_LEVEL}."
            if top_rows := select_top_items(rows, _MAX_DISPLAYED_ITEMS):
                yield TextTable(columns, ((row.item, *row[2:7], _format_p_value(row)) for row in top_rows), 2)
        omitted_names = format_names(name for name, _ in groups[_MAX_DISPLAYED_GROUPS:])
        omitted = f", and the groups {omitted_names}" if omitted_names else ""
        yield f"These are each group's leading items, and * marks a key one. The CSV has all items{omitted}."
        yield self.note
        if self.selection:
            yield self.selection


def _format_p_value(row: KeyItem) -> str:
    if row.p_adjusted is None:
        return "-"
    return ("* " if row.is_key else "") + ("<0.001" if row.p_adjusted < 0.001 else f"{row.p_adjusted:.3f}")


def create_keyness_table(
    pipeline: Pipeline, pos: PosSet | None, by: str | Sequence[str], of: str | Sequence[str], unit: str | None
) -> KeynessTable:
    """Run `pipeline` and compute its keyness. The parameters are those of `Corpus.compute_keyness`."""
    if not by:
        raise OptionError("Keyness compares groups. Name the field that defines them, as in --by party.")
    names = (of if isinstance(of, str) else ",".join(of)).split(",")
    fields = [name.strip().lower().removeprefix("unit.") for name in names]
    if not {*UNIT_FIELDS, TOPIC_FIELD}.issuperset(fields):
        raise MetaverbError(f"--of {','.join(fields)!r} names no item. Use lemma, domain, or domain,topic.")
    is_default_pos, pos, keys = not pos, pos or VERB_POS, [by] if isinstance(by, str) else by
    counts = count_units(pipeline.iter_results(pos), keys, unit, pos, item_fields=fields)
    selection = pipeline.describe_selection(pos, is_default_pos)
    return KeynessTable(compute_keyness(counts), fields, counts, selection, pipeline.list_files())
