"""One table of counts: words and unit scores, by group and by cell. Every statistic derives from it."""

import math
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from operator import attrgetter
from typing import Any

import numpy as np

from metaverb.document import EMPTY_SENTENCE, DocumentChunk, ModelInfo
from metaverb.errors import MetaverbError, format_names
from metaverb.io.encoded_units import view_units
from metaverb.io.metadata import format_value, get_metadata, normalize_value
from metaverb.io.unit_fields import TOPIC_FIELD, UNIT_FIELDS, find_stored_fields, get_unit_column, get_unit_field
from metaverb.parts_of_speech import VERB_POS, PosSet
from metaverb.review.unit_ids import UnitLocation, UnitLocator
from metaverb.statistics.clusters import Clustering, NestingDetector, create_clustering
from metaverb.statistics.groups import Group, Subcorpus, UnitColumns, create_groups
from metaverb.statistics.intervals import FloatArray, IndexArray
from metaverb.statistics.keys import GroupKey, KeySpec, create_levels, normalize_field_name
from metaverb.units import LexicalUnit

_get_decision = attrgetter("decision")


@dataclass(frozen=True)
class ItemCounts:
    """The occurrences of items, such as lemmas, in metaphorical units."""

    names: Sequence[str]
    # Per occurrence: its index into `names`, and its cell.
    item_indices: IndexArray
    cell_indices: IndexArray


@dataclass(frozen=True)
class CountTable:
    """The groups of a corpus, and how they were formed. A cell is the sentences that share clusters and key values."""

    subcorpora: list[Subcorpus]
    groups: list[Group]
    keys: Sequence[GroupKey]
    clustering: Clustering
    # Per cell.
    word_counts: FloatArray
    # By the index of a metadata key: each cell's exact coordinate, or NaN.
    coordinates: dict[int, FloatArray]
    items: ItemCounts
    pos: PosSet
    # None if there was no input.
    model_info: ModelInfo | None

    @property
    def by(self) -> list[str]:
        """The names of the keys."""
        return [key.name for key in self.keys]

    @property
    def threshold(self) -> float:
        """The threshold of the results."""
        return self.model_info.threshold if self.model_info else 0.5


def count_units(
    chunks: Iterable[DocumentChunk],
    by: Sequence[str] = (),
    cluster_field: str | None = None,
    pos: PosSet = VERB_POS,
    locator: UnitLocator | None = None,
    item_fields: Sequence[str] = (),
    sorts_by_metaphors: bool = True,
) -> CountTable:
    """Count the words and units of `chunks`.

    Args:
        chunks: Results of one model and threshold.
        by: The keys to group by: "doc", metadata fields and unit fields, each with an optional ":WIDTH" for bins.
        cluster_field: The field whose values intervals resample. The default is speakers and documents.
        pos: The parts of speech to count.
        locator: Gives each unit's location, to draw or match a review sheet. With None, locations are not kept.
        item_fields: The fields whose values, joined, are the items of a metaphorical unit, for keyness.
        sorts_by_metaphors: Whether the levels of a unit field go by their metaphors, or else by all their units.

    Raises:
        MetaverbError: A field is unknown, or the results come from different models or thresholds.
    """
    specs = list(dict.fromkeys(map(KeySpec.parse, by)))
    counter = _UnitCounter(specs, cluster_field and normalize_field_name(cluster_field), pos, locator, item_fields)
    for chunk in chunks:
        counter.add_chunk(chunk)
    return counter.create_table(sorts_by_metaphors)


def _list_items(unit: LexicalUnit, fields: Sequence[str]) -> Iterable[str]:
    """Return each combination of the values of `fields` in `unit`. Its topics are the lemmas of its arguments."""
    columns: list[Iterable[str]] = []
    for name in fields:
        if name == TOPIC_FIELD:
            columns.append({argument.lemma: None for argument in unit.arguments})
        elif (value := get_unit_field(unit, name)) is None:
            return ()
        else:
            columns.append([format_value(value)])
    return map(" / ".join, product(*columns))


def _create_index[T: Hashable]() -> defaultdict[T, int]:
    return defaultdict(count().__next__)


class _UnitCounter:
    """Collects columns in arrays, since a large corpus has a hundred million units."""

    def __init__(
        self,
        specs: Sequence[KeySpec],
        cluster_field: str | None,
        pos: PosSet,
        locator: UnitLocator | None,
        item_fields: Sequence[str],
    ) -> None:
        self._specs, self._cluster_field, self._pos = specs, cluster_field, pos
        self._locator, self._item_fields = locator, item_fields
        names = ["score", "metaphor", "decision", *item_fields, *(spec.unit_field for spec in specs)]
        self._fields = find_stored_fields(names) | ({"head"} if locator else set())
        self._model_info: ModelInfo | None = None
        self._metadata_fields = {"doc": None}
        self._nesting = NestingDetector()
        self._document_ids: defaultdict[str, int] = _create_index()
        self._cluster_ids: defaultdict[str | int, int] = _create_index()
        # By cluster, document and the value of each key.
        self._cell_indices: defaultdict[tuple[int, int, tuple[str, ...]], int] = _create_index()
        self._word_counts: defaultdict[int, int] = defaultdict(int)
        self._metadata: dict[str, Any] = {}
        self._cell_index = 0
        self._unit_cells, self._scores = array("i"), array("d")
        self._locations: list[UnitLocation] = []
        # A later document may have metadata of the same name, so both meanings of a key are collected.
        self._unit_columns: dict[str, tuple[defaultdict[Any, int], array[int]]] = {
            spec.unit_field: (_create_index(), array("i")) for spec in specs
        }
        self._item_indices: defaultdict[str, int] = _create_index()
        self._items, self._item_cells = array("i"), array("i")

    def add_chunk(self, chunk: DocumentChunk) -> None:
        self._model_info = self._model_info or chunk.model_info
        if chunk.model_info != self._model_info:
            raise MetaverbError(
                f"{chunk.name}: its results have another model or threshold than the documents before it, so their "
                "rates cannot be compared. Pass --model or --threshold to use one for all."
            )
        units: list[LexicalUnit] = []
        for sentence in chunk.sentences or [EMPTY_SENTENCE]:
            if (metadata := get_metadata(chunk, sentence)) != self._metadata:
                self._add_units(units)
                units = []
                self._select_cell(chunk.name, metadata)
            self._word_counts[self._cell_index] += sentence.word_count
            units += (sentence_units := view_units(sentence, self._pos, self._fields))
            if self._locator:
                self._locations += self._locator(chunk.name, sentence, sentence_units)
        self._add_units(units)

    def _select_cell(self, document_name: str, metadata: dict[str, Any]) -> None:
        self._metadata = metadata
        self._metadata_fields.update(dict.fromkeys(metadata))
        self._nesting.add_metadata(metadata, starts_document=document_name not in self._document_ids)
        document_id, cluster_field = self._document_ids[document_name], self._cluster_field or "speaker"
        cluster_value = normalize_value(metadata.get(cluster_field)) if cluster_field != "doc" else ""
        fields = (spec.find_metadata_field(metadata) for spec in self._specs)
        values = tuple(format_value(field and metadata[field]) for field in fields)
        self._cell_index = self._cell_indices[self._cluster_ids[cluster_value or document_id], document_id, values]

    def _add_units(self, units: Sequence[LexicalUnit]) -> None:
        """Add `units` to the selected cell."""
        if any(map(_get_decision, units)):
            # A correction, which has locations, estimates the rejected units from the sheet itself.
            units = [unit for unit in units if self._locator or not unit.is_rejected]
            self._scores.extend(map(self._encode_score, units))
        else:
            self._scores.fromlist([unit.score or 0 for unit in units])
        self._unit_cells.fromlist([self._cell_index] * len(units))
        for name, (value_indices, column) in self._unit_columns.items():
            column.fromlist([value_indices[value] for value in get_unit_column(units, name)])
        if self._item_fields:
            items = [item for unit in units if unit.metaphor for item in _list_items(unit, self._item_fields)]
            self._items.fromlist([self._item_indices[item] for item in items])
            self._item_cells.fromlist([self._cell_index] * len(items))

    def _encode_score(self, unit: LexicalUnit) -> float:
        if unit.decision in (None, "unsure"):
            return unit.score or 0
        # Outside [0, 1] a decision holds at every threshold. Infinity marks one that contradicts the model.
        threshold = self._model_info.threshold if self._model_info else 0.5
        magnitude = 2 if unit.metaphor == ((unit.score or 0) >= threshold) else math.inf
        return magnitude if unit.metaphor else -magnitude

    def create_table(self, sorts_by_metaphors: bool) -> CountTable:
        self._check_fields()
        columns, coordinates = [], {}
        for index, spec in enumerate(self._specs):
            if not spec.find_metadata_field(self._metadata_fields):
                values, value_indices = self._unit_columns[spec.unit_field]
                levels = create_levels(spec, list(map(format_value, values)), is_unit_field=True)
                level_indices = np.array(levels.level_indices, np.intp)[np.asarray(value_indices)]
            else:
                levels = create_levels(spec, [texts[index] for _, _, texts in self._cell_indices], is_unit_field=False)
                level_indices, coordinates[index] = (
                    np.array(levels.level_indices, np.intp),
                    np.array(levels.coordinates),
                )
            columns.append((levels.key, levels.levels, level_indices))
        clustering, word_counts = self._create_clustering(), np.array(list(self._word_counts.values()), float)
        units = UnitColumns(np.asarray(self._unit_cells), np.asarray(self._scores), self._locations)
        min_score = self._model_info.threshold if self._model_info and sorts_by_metaphors else -math.inf
        subcorpora, groups = create_groups(columns, clustering, word_counts, units, min_score)
        items = ItemCounts(
            list(self._item_indices), np.array(self._items, np.intp), np.array(self._item_cells, np.intp)
        )
        keys = [key for key, _, _ in columns]
        return CountTable(
            subcorpora, groups, keys, clustering, word_counts, coordinates, items, self._pos, self._model_info
        )

    def _check_fields(self) -> None:
        fields = self._metadata_fields
        if not self._cell_indices:
            return
        for spec in self._specs:
            is_known = spec.unit_field in UNIT_FIELDS or any(self._unit_columns[spec.unit_field][0])
            if not is_known and not spec.find_metadata_field(fields):
                names = f"{format_names(fields, 30)}; or a unit's {', '.join(UNIT_FIELDS)}"
                raise MetaverbError(f"The results have no field {spec.name!r}. Choose from: {names}.")
        if self._cluster_field and self._cluster_field not in fields:
            names = format_names(fields, 30)
            raise MetaverbError(f"The results have no metadata field {self._cluster_field!r}. Choose from: {names}.")

    def _create_clustering(self) -> Clustering:
        cluster_ids, document_ids = np.array([cell[:2] for cell in self._cell_indices], np.intp).reshape(-1, 2).T
        has_values = any(isinstance(value, str) for value in self._cluster_ids)
        name = (self._cluster_field or "speaker") if has_values else "document"
        clustering = create_clustering(cluster_ids, document_ids, name, is_chosen=bool(self._cluster_field))
        if self._cluster_field:
            return clustering
        key_fields = {spec.find_metadata_field(self._metadata_fields) for spec in self._specs}
        return replace(clustering, enclosing_fields=self._nesting.find_fields(len(self._document_ids), key_fields))
