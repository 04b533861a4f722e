import pytest
from running_text import DIALOGUE, join_words, read_chunks, read_texts, read_turns, render_dialogue

from metaverb.errors import MetaverbError


def create_tei(body):
    header = "<teiHeader><fileDesc><titleStmt><title>Salt</title></titleStmt><p>Copy it.</p></fileDesc></teiHeader>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'


@pytest.mark.parametrize(
    "body",
    [
        "<p>Prices <hi>soar</hi>ed<note>We ran.</note>.</p>",
        "<p>Pri\n<lb break='no'/>\nces<pb/><fw>Salt</fw>soared.</p>",
        "<p>Prices <choice>\n<sic>sored</sic>\n<corr>soared</corr>\n</choice><del>fell</del>.</p>",
        "<lg><l>Prices</l><l>soared.</l></lg>",
        "<s><w>Prices</w><w>soared</w><pc>.</pc></s>",
    ],
)
def test_read_xml_reads_edited_tei_text(body):
    assert read_texts("a.xml", create_tei(body)) == ["Prices soared."]


@pytest.mark.parametrize(
    "template",
    [
        "<u who='#{name}'>{text}<vocal><desc>She laughs</desc></vocal></u>",
        "<sp><speaker>{name}.</speaker><stage>He sits.</stage><p>{text}</p></sp>",
        "<p>{name}: {text}</p>",
    ],
)
def test_read_xml_reads_speakers(template):
    assert read_turns("a.xml", create_tei(render_dialogue(template))) == DIALOGUE


@pytest.mark.parametrize(
    ("content", "meta"),
    [
        (
            f"<teiCorpus><teiHeader>Copy it.</teiHeader>{create_tei('<p>We ran.</p>') * 2}</teiCorpus>",
            {"title": "Salt"},
        ),
        (
            "<all>" + "<doc id='7'><by>Ida Marsh-Quill</by><text>We ran.</text></doc>" * 2 + "</all>",
            {"id": "7", "by": "Ida Marsh-Quill"},
        ),
        ("<all>" + "<text year='2020'>We <b>ran</b>.</text>" * 2 + "</all>", {"year": "2020"}),
        ("<rss><channel>" + "<item><id>7</id><summary>We ran.</summary></item>" * 2 + "</channel></rss>", {"id": "7"}),
    ],
)
def test_read_xml_gives_document_per_record(content, meta):
    documents = [(chunk.name, chunk.meta, *map(join_words, chunk.sentences)) for chunk in read_chunks("a.xml", content)]
    assert documents == [("a.xml#1", meta, "We ran."), ("a.xml#2", meta, "We ran.")]


def test_read_xml_separates_blocks_of_unknown_vocabulary():
    content = "<?xml version='1.0' encoding='latin-1'?><memo><top>Café news</top><par>we <x>ran</x> far</par></memo>"
    assert read_texts("a.xml", content.replace("latin-1", "ISO-8859-1").encode("latin-1")) == [
        "Café news",
        "we ran far",
    ]


def test_read_xml_loads_no_external_entity(tmp_path):
    (tmp_path / "other.txt").write_text("We ran.")
    with pytest.raises(MetaverbError, match="not well-formed"):
        read_texts("a.xml", f'<!DOCTYPE p [<!ENTITY e SYSTEM "{tmp_path}/other.txt">]><p>&e;</p>')


@pytest.mark.parametrize(("content", "cause"), [("<p>We\n<b>ran</p>", "line 2"), ("<p a='We ran'/>", "no text")])
def test_read_xml_rejects_invalid_file(content, cause):
    with pytest.raises(MetaverbError, match=cause):
        read_texts("a.xml", content)


def test_read_xml_reads_annotation_block_without_its_annotations():
    block = '<annotationBlock who="#TR"><u>We left.</u><spanGrp><span>PRP VBD</span></spanGrp></annotationBlock>'
    assert read_turns("a.xml", f"<TEI><text><body>{block}</body></text></TEI>") == [("TR", "We left.")]
