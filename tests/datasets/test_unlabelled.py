import lzma

import pytest

from metaverb import MetaverbError
from metaverb.datasets.unlabelled import list_text_files, read_text_file


def read_sentences(directory):
    return [" ".join(words) for path in list_text_files(directory) for words in read_text_file(path)]


def test_read_text_file_reads_plain_and_compressed_files(tmp_path):
    (tmp_path / "a.txt.xz").write_bytes(lzma.compress(b"It rained. We left.\n\nA title\n"))
    (tmp_path / "b.txt").write_bytes("\ufeffCafés close.\r\n".encode())
    (tmp_path / "manifest.tsv").write_text("name\n")
    assert read_sentences(tmp_path) == ["It rained .", "We left .", "A title", "Cafés close ."]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b"caf\xe9 au lait"), ("a.txt.xz", lzma.compress(b"text")[:-9]), ("a.md", b"")]
)
def test_read_text_file_rejects_invalid_input(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MetaverbError, match=r"\.txt"):
        read_sentences(tmp_path)
