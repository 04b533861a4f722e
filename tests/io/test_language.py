import pytest
from support import create_treebank

from metaverb.io.inputs import InputReader

GERMAN = "Die Mieten stiegen schnell, und niemand wollte uns helfen."
SPANISH = "Los precios subieron mucho y nadie quiso ayudarnos."


def read_sentences(path, text):
    path.write_text(text, "utf-8")
    reader = InputReader()
    chunks = reader.read_inputs(reader.find_inputs([path]))
    return [(chunk.name, sentence.text) for chunk in chunks for sentence in chunk.sentences], reader.failure_count


@pytest.mark.parametrize(
    "text",
    [GERMAN + " Ja.", SPANISH.upper(), "Цены выросли, и нам никто не помог.", "物価が上がって誰も助けてくれなかった。"],
)
def test_filter_english_rejects_foreign_file(tmp_path, caplog, text):
    assert read_sentences(tmp_path / "a.txt", text) == ([], 1)
    assert "a.txt: the text is not English" in caplog.text


@pytest.mark.parametrize(
    "text",
    [f"{GERMAN} {SPANISH}", "Die Mieten stiegen stark an, und die Stadt versank in Schulden. Wir gaben den Hof auf."],
    ids=["two languages", "English homographs"],
)
def test_filter_english_rejects_foreign_file_with_weak_evidence(tmp_path, text):
    assert read_sentences(tmp_path / "a.txt", text) == ([], 1)


def test_filter_english_keeps_english_sentence_with_loanword(tmp_path):
    english = "Only a woman can become a lechuza."
    assert read_sentences(tmp_path / "a.txt", f"{english} {GERMAN} {SPANISH}") == ([("a.txt", english)], 0)


def test_filter_english_names_foreign_rows(tmp_path, caplog):
    sentences, failure_count = read_sentences(tmp_path / "a.csv", f"id,text\n1,We ran.\n2,{SPANISH}\n3,We sat.\n")
    assert (sentences, failure_count) == ([("a.csv#1", "We ran."), ("a.csv#3", "We sat.")], 0)
    assert "skipped 1 sentence(s) that are not English, in a.csv#2 (es" in caplog.text


def test_filter_english_checks_short_rows_of_foreign_table(tmp_path):
    text = f'text\n"{GERMAN}"\n"{GERMAN}"\nWir wussten nichts.\nPrices soared.\n'
    assert read_sentences(tmp_path / "a.csv", text) == ([("a.csv#4", "Prices soared.")], 0)


def test_filter_english_keeps_quotation_in_treebank(tmp_path):
    texts = ["She read the long letter aloud to all her friends at home", GERMAN, "We all sat down again"]
    treebank = create_treebank(*(("1", " ".join(f"{word}/X/0/root" for word in text.split())) for text in texts))
    assert [text for _, text in read_sentences(tmp_path / "a.conllu", treebank)[0]] == texts


def test_filter_english_keeps_informal_english(tmp_path):
    text = "omg im sooo tired lol gonna crash"
    assert read_sentences(tmp_path / "a.txt", text) == ([("a.txt", text)], 0)


@pytest.mark.parametrize("english", ["She read the letter aloud.", "Unions dug in.", "Siobhan smiled weakly."])
def test_filter_english_keeps_english_part_of_document(tmp_path, english):
    assert read_sentences(tmp_path / "a.txt", f"{english} {GERMAN}") == ([("a.txt", english)], 0)


@pytest.mark.parametrize(
    "text",
    [
        "Prices soared.",
        "- rentsq.xls << File: rentsq.xls >> mailto:jo.quill@example.org t r u t h",
        "Jürgen Klopp hails Virgil van Dijk, Luis Díaz as Borussia Mönchengladbach crumble",
        "@el_nino @la_vida #fiesta #buenos_dias https://example.org/de/die-preise-stiegen wow",
        "DEBT CRUSHES SMALL FIRMS AS RENTS SOAR",
        "We ordered pasta alla norma, cacio e pepe, saltimbocca alla romana.",
        "thanks siobhan, niamh, aoife, tadhg, oisin",
        "Ana de la Cruz met Jan van der Berg, Luis de los Santos.",
        "ball player fer da st louis cardinals",
        "5:00 PT ** 6:00 MT ** 7:00 CT ** 8:00 ET",
        "hehehe hahaha hehehe snort snort hahahaha",
    ],
)
def test_filter_english_keeps_short_english(tmp_path, text):
    assert read_sentences(tmp_path / "a.txt", text) == ([("a.txt", text)], 0)


def test_filter_english_keeps_slang_after_one_foreign_row(tmp_path):
    text = f'text\n"{GERMAN}"\nomg sooo tired\n'
    assert read_sentences(tmp_path / "a.csv", text) == ([("a.csv#2", "omg sooo tired")], 0)
