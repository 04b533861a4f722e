"""Unlabelled text for distillation, as lists of words: a directory of text files, and open parts of NLTK's data."""

import lzma
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from metaverb.datasets.framenet import read_framenet_text
from metaverb.datasets.wordnet import iter_examples
from metaverb.errors import MetaverbError
from metaverb.text.sentences import split_sentences
from metaverb.text.words import PENN_TOKENS, split_words

# Modern prose. The verse and the Bible say little about present-day English.
_BOOK_PATTERNS = ("chesterton-*", "bryant-*", "burgess-*", "carroll-*", "austen-persuasion*")

type Words = list[str]


def list_text_files(directory: Path) -> list[Path]:
    """Return the .txt and .txt.xz files in `directory`, sorted by name.

    Raises:
        MetaverbError: There is none.
    """
    if not (paths := sorted([*directory.glob("*.txt"), *directory.glob("*.txt.xz")])):
        raise MetaverbError(f"{directory}: no .txt or .txt.xz files. Name a directory that holds unlabelled text.")
    return paths


def read_text_file(path: Path) -> Iterator[Words]:
    """Yield the sentences of the .txt or .txt.xz file at `path`, which has a paragraph per line in UTF-8.

    Raises:
        MetaverbError: The file is corrupt, or has another encoding.
    """
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for paragraph in lines:
                yield from _split_text(paragraph)
    except (UnicodeError, lzma.LZMAError, EOFError) as error:
        raise MetaverbError(f"{path}: cannot read it ({error}). Save it as UTF-8, plain or as .xz.") from error


def read_nltk_text(name: str, directory: Path) -> Iterator[Words]:
    """Yield the sentences of the corpus `name`, one of `NLTK_TEXT_NAMES`, from its `directory` in NLTK's data."""
    return filter(None, _NLTK_READERS[name](directory))


def _split_text(text: str) -> Iterator[Words]:
    return (sentence.words for sentence in split_sentences(text) if sentence.spans)


def _read_nltk_file(path: Path) -> str:
    # These files mix encodings, and a few dropped bytes do not matter in unlabelled text.
    return path.read_text(encoding="utf-8", errors="ignore")


def _read_prose(directory: Path, *patterns: str) -> Iterator[Words]:
    for path in sorted(path for pattern in patterns for path in directory.glob(pattern)):
        yield from _split_text(_read_nltk_file(path))


def _read_masc(directory: Path) -> Iterator[Words]:
    for path in sorted(directory.glob("*/*.txt")):
        for line in _read_nltk_file(path).splitlines():
            tokens = (token.rpartition("_")[0] for token in line.split())
            yield split_words(" ".join(PENN_TOKENS.get(token, token) for token in tokens))


def _read_switchboard(directory: Path) -> Iterator[Words]:
    for turn in re.findall(r"^[AB]\.\d+: (.*)", _read_nltk_file(directory / "transcript"), re.MULTILINE):
        yield from _split_text(turn)


def _read_wordnet_text(directory: Path) -> Iterator[Words]:
    return (words for pos in ("verb", "noun", "adj", "adv") for words, _ in iter_examples(directory, pos))


_NLTK_READERS: dict[str, Callable[[Path], Iterator[Words]]] = {
    "masc_tagged": _read_masc,
    "switchboard": _read_switchboard,
    "state_union": lambda directory: _read_prose(directory, "*.txt"),
    "inaugural": lambda directory: _read_prose(directory, "19*.txt", "20*.txt"),
    "gutenberg": lambda directory: _read_prose(directory, *_BOOK_PATTERNS),
    "wordnet": _read_wordnet_text,
    "framenet_v17": read_framenet_text,
    # These hold the model-labelled dev and test sentences.
    "abc": lambda directory: _read_prose(directory, "*.txt"),
    "webtext": lambda directory: _read_prose(directory, "overheard.txt"),
    "movie_reviews": lambda directory: _read_prose(directory, "*/cv0[0-4]*.txt"),
}
NLTK_TEXT_NAMES = tuple(_NLTK_READERS)
