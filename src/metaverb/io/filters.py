"""A user's conditions, divided into those on sentences and those on units."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from metaverb.document import EMPTY_SENTENCE, DocumentChunk
from metaverb.errors import MetaverbError
from metaverb.io.conditions import Condition
from metaverb.io.errors import OptionError
from metaverb.io.metadata import UNIT_PREFIX, get_metadata, peek_chunks
from metaverb.io.metadata_filter import SENTENCE_TEXT_FIELD, MetadataFilter
from metaverb.io.source import Source
from metaverb.io.unit_fields import TOPIC_FIELD
from metaverb.io.unit_filter import FILTER_FIELDS, UnitFilter

type LemmaSource = str | os.PathLike[str] | Iterable[str]

# What each name means if the input has no metadata field of that name.
_BUILT_IN_FIELDS = {**{name: UNIT_PREFIX + name for name in FILTER_FIELDS}, "text": SENTENCE_TEXT_FIELD}
_LEMMA_SEPARATOR = re.compile(r"[,;\t\r\n]")
# No lemma has a path separator or a file's extension.
_PATH = re.compile(r"[/\\]|\.(?:txt|csv|tsv|xlsx|lst)$", re.IGNORECASE)


class Filter(NamedTuple):
    """Conditions that must all hold."""

    conditions: tuple[Condition, ...]
    # The file that excluded lemmas were read from.
    path: Path | None = None

    @classmethod
    def parse(cls, where: Iterable[str], topics: Iterable[str], excluded_lemmas: LemmaSource) -> Filter:
        """Create a filter from the values of `--where`, `--topic` and `--exclude-lemmas`.

        Raises:
            MetaverbError: A condition is invalid, or the file of lemmas cannot be read.
        """
        conditions = list(map(Condition.parse, where))
        for topic in topics:
            if not topic.strip(", "):
                raise OptionError("--topic is empty. Give lemmas, such as economy,tax*.")
            conditions.append(Condition(UNIT_PREFIX + TOPIC_FIELD, "=", topic))
        path, lemmas = _read_lemmas(excluded_lemmas)
        if lemmas:
            conditions.append(Condition(f"{UNIT_PREFIX}lemma", "=", ",".join(lemmas), is_negated=True))
        return cls(tuple(conditions), path)

    def divide(self, metadata_fields: Collection[str]) -> tuple[MetadataFilter | None, UnitFilter | None]:
        """Return the filters of sentences and of units for one pass, given the input's `metadata_fields`."""
        built_in_fields = {
            name: _BUILT_IN_FIELDS[name]
            for name, *_ in self.conditions
            if name in _BUILT_IN_FIELDS and name not in metadata_fields
        }
        sentence_conditions, unit_conditions = [], []
        for condition in self.conditions:
            field = built_in_fields.get(condition.field, condition.field)
            if field.startswith(UNIT_PREFIX) and field not in metadata_fields:
                unit_conditions.append(condition._replace(field=field.removeprefix(UNIT_PREFIX)))
            else:
                sentence_conditions.append(condition._replace(field=field))
        return (
            MetadataFilter(sentence_conditions, built_in_fields) if sentence_conditions or built_in_fields else None,
            UnitFilter(unit_conditions) if unit_conditions else None,
        )


def peek_metadata_fields(chunks: Iterator[DocumentChunk]) -> tuple[set[str], Iterator[DocumentChunk]]:
    """Return the metadata fields at the start of `chunks`, and an iterator over all of `chunks`."""
    first_chunks, chunks = peek_chunks(chunks)
    sentences = ((chunk, sentence) for chunk in first_chunks for sentence in chunk.sentences or [EMPTY_SENTENCE])
    return {name for chunk, sentence in sentences for name in get_metadata(chunk, sentence)}, chunks


def _read_lemmas(lemmas: LemmaSource) -> tuple[Path | None, list[str]]:
    if isinstance(lemmas, os.PathLike) or (
        isinstance(lemmas, str) and (_PATH.search(lemmas) or os.path.isfile(lemmas))  # noqa: PTH113 (never raises)
    ):
        path = Path(lemmas)
        with Source.open(path) as source:
            lines = [line for line in source.text.splitlines() if not line.lstrip().startswith("#")]
        if not (items := _split_lemmas(lines)):
            raise MetaverbError(f"{path}: the file has no lemma. Write one on each line.")
        return path, items
    return None, _split_lemmas([lemmas] if isinstance(lemmas, str) else lemmas)


def _split_lemmas(lines: Iterable[str]) -> list[str]:
    return [lemma for line in lines for item in _LEMMA_SEPARATOR.split(line) if (lemma := item.strip().strip('"'))]
