"""XML: TEI by the meaning of its elements, and other vocabularies by their structure."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from metaverb.document import DocumentChunk
from metaverb.io.readers.markup import Boundary, TextBuilder
from metaverb.io.readers.text import read_extracted_text
from metaverb.io.readers.turns import Segment, read_segments
from metaverb.io.source import Source, UnsupportedContentError

type _Element = etree._Element

# All element names are in lower case.
_TEI_TAGS = {"tei", "tei.2", "bncdoc"}
_RECORD_TAGS = _TEI_TAGS | {"article", "doc", "document", "entry", "item", "post", "record", "review", "row", "text"}
_BODY_TAGS = {"body", "content", "headline", "leadparagraph", "p", "paragraph", "tailparagraphs", "text"}
_SPEECH_TAGS = {"annotationblock", "sp", "speech", "turn", "u", "utterance"}
_SPEAKER_ATTRIBUTES = ("who", "speaker", "speakername")
_BLOCK_TAGS = _SPEECH_TAGS | {"ab", "cell", "closer", "div", "head", "item", "lg", "opener", "p", "s"}
_INLINE_TAGS = {"a", "b", "c", "em", "hi", "i", "mw", "pc", "span", "strong", "w"}
# Metadata, editorial matter, and what a transcriber describes and does not quote.
_SKIPPED_TAGS = {"teiheader", "speaker", "stagedir", "script", "style"}
_SKIPPED_TEI_TAGS = _SKIPPED_TAGS | {
    *("castlist", "del", "desc", "facsimile", "figdesc", "formula", "fw", "gap", "incident", "kinesic", "note", "rdg"),
    *("spangrp", "stage", "standoff", "timeline", "vocal"),
}
# Of a <choice>, the editor's reading is taken.
_UNEDITED_TAGS = {"abbr", "orig", "sic"}
_WHITESPACE = re.compile(r"[ \t\r\n]+")
_MAX_FIELD_LENGTH = 200


def read_xml(source: Source) -> Iterator[DocumentChunk]:
    """Read an XML file. One that lists several texts or articles gives a document for each.

    Raises:
        MetaverbError: The file is not well-formed, or has no text.
    """
    root = _parse_xml(source)
    records = _find_records(root)
    has_text = False
    for number, record in enumerate(records, 1):
        record_source = replace(source, name=f"{source.name}#{number}") if len(records) > 1 else source
        meta = _extract_fields(record) if record is not root or root.tag in _TEI_TAGS else {}
        segments = _TextExtractor(is_tei=record.tag in _TEI_TAGS).extract_segments(record)
        has_text = has_text or bool(segments)
        if not has_text and number == len(records):
            error = source.create_error("its elements hold no text", "Save the text as .txt, .csv or .jsonl")
            raise UnsupportedContentError(*error.args)
        if any(segment.speaker for segment in segments):
            chunks = read_segments(record_source, segments)
        else:
            chunks = read_extracted_text(record_source, "\n\n".join(segment.text for segment in segments))
        yield from (replace(chunk, meta=meta) for chunk in chunks)


def _parse_xml(source: Source) -> _Element:
    # By default lxml loads no external entity or DTD, and limits nesting and entity expansion.
    parser = etree.XMLParser(encoding=source.options.encoding, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(source.open_whole().read().lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise source.create_error(
            f"not well-formed XML ({error.msg[:150]})", "Correct the markup, or export the file again"
        ) from error
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def _find_records(root: _Element) -> list[_Element]:
    """The outermost elements that hold a document each, if there are several and they hold most of the text."""

    def iter_records(element: _Element) -> Iterator[_Element]:
        for child in element:
            yield from [child] if child.tag in _RECORD_TAGS else iter_records(child)

    def count_characters(element: _Element) -> int:
        return sum(len(text.strip()) for text in element.itertext())

    records = [] if root.tag in _TEI_TAGS else list(iter_records(root))
    if len({record.tag for record in records}) != 1 or (len(records) == 1 and records[0].tag in ("item", "text")):
        return [root]
    is_listing = records[0].tag in _TEI_TAGS or sum(map(count_characters, records)) > 0.6 * count_characters(root)
    return records if is_listing else [root]


def _extract_fields(record: _Element) -> dict[str, str]:
    """Return a record's metadata, and remove it from the record's text."""
    if record.tag in _TEI_TAGS:
        paths = {"title": "titlestmt/title", "author": "titlestmt/author", "date": "sourcedesc//date"}
        elements = {key: record.find(f"teiheader/filedesc/{path}") for key, path in paths.items()}
        values = {
            key: element.get("when") or _get_text(element) for key, element in elements.items() if element is not None
        }
        return {key: value for key, value in values.items() if value}
    fields = {str(key).rpartition("}")[2].lower(): str(value) for key, value in record.items()}
    bodies = [child for child in record if next(child.iter(*_BODY_TAGS), None) is not None]
    # Without a known name, the longest child is the text.
    bodies = bodies or sorted(record, key=lambda child: len(_get_text(child)))[-1:]
    for child in [] if _has_own_text(record) else record:
        is_text = child in bodies or child.tag == bodies[0].tag or child.tag in _SPEECH_TAGS
        if not is_text and len(value := _get_text(child)) <= _MAX_FIELD_LENGTH:
            fields[child.tag] = f"{fields[child.tag]}; {value}" if child.tag in fields else value
            if child.tag != "title":
                child.clear()
    return {key: value for key, value in fields.items() if value}


def _get_text(element: _Element) -> str:
    return " ".join(" ".join(map(str, element.itertext())).split())


def _has_own_text(element: _Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


class _TextExtractor:
    """Walks a record, and starts a segment wherever the speaker changes."""

    def __init__(self, is_tei: bool) -> None:
        self._is_tei = is_tei
        self._skipped_tags = _SKIPPED_TEI_TAGS if is_tei else _SKIPPED_TAGS
        self._segments: list[Segment] = []
        self._builder = TextBuilder()

    def extract_segments(self, record: _Element) -> list[Segment]:
        self._add_element(record, None)
        self._end_segment(None)
        return self._segments

    def _add_element(self, element: _Element, speaker: str | None) -> None:
        # Outside TEI, an element is a block unless its parent has text around it.
        has_blocks = not self._is_tei and not _has_own_text(element)
        children = list(element)
        for child, previous in zip([*children, None], [None, *children], strict=True):
            text = (element.text if previous is None else previous.tail) or ""
            # <lb break="no"/> lies within a word.
            text = text.rstrip() if child is not None and child.get("break") == "no" else text
            text = text.lstrip() if previous is not None and previous.get("break") == "no" else text
            if element.tag != "choice":
                self._builder.add_text(_WHITESPACE.sub(" ", text))
            if child is not None and not (element.tag == "choice" and child.tag in _UNEDITED_TAGS):
                self._add_child(child, speaker, has_blocks)

    def _add_child(self, child: _Element, speaker: str | None, is_in_block: bool) -> None:
        tag = child.tag
        if tag in self._skipped_tags:
            return
        if tag in _SPEECH_TAGS and (own_speaker := _get_speaker(child)):
            self._end_segment(speaker)
            self._add_element(child, own_speaker)
            self._end_segment(own_speaker)
            return
        # A sentence runs over lines of verse.
        is_line = tag in ("l", "line", "lb", "br", "pb", "pause")
        is_block = not is_line and tag not in _INLINE_TAGS and (is_in_block or tag in _BLOCK_TAGS)
        self._builder.add_boundary(Boundary.PARAGRAPH if is_block else Boundary.NONE)
        if (is_line and child.get("break") != "no") or (tag == "w" and not child.get("join") and not child.get("c5")):
            self._builder.add_text(" ")
        self._add_element(child, speaker)
        self._builder.add_boundary(Boundary.PARAGRAPH if is_block else Boundary.NONE)

    def _end_segment(self, speaker: str | None) -> None:
        if text := self._builder.get_text():
            self._segments.append(Segment(text, speaker))
        self._builder = TextBuilder()


def _get_speaker(speech: _Element) -> str | None:
    identifier = next(filter(None, map(speech.get, _SPEAKER_ATTRIBUTES)), "").replace("#", "")
    label = speech.find("speaker")
    return identifier or (_get_text(label).rstrip(".:") if label is not None else None) or None
