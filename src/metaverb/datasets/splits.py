"""The fixed train, dev and test sets."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from metaverb.datasets.framenet import read_framenet
from metaverb.datasets.held_out import HeldOutFilter, remove_duplicates
from metaverb.datasets.light_verbs import label_light_verbs
from metaverb.datasets.magpie import MAGPIE_FILE, read_magpie
from metaverb.datasets.model_labelled import read_model_labelled
from metaverb.datasets.propbank import PROPBANK_FILE, read_propbank
from metaverb.datasets.semcor import read_semcor
from metaverb.datasets.single_verbs import read_moh, read_moh_x
from metaverb.datasets.trees import read_trees
from metaverb.datasets.unlabelled import NLTK_TEXT_NAMES, Words, read_nltk_text
from metaverb.datasets.vua import read_vua
from metaverb.datasets.wordnet import read_event_nouns, read_wordnet
from metaverb.document import Sentence
from metaverb.errors import MetaverbError
from metaverb.io.readers.conllu import read_conllu

DEV_TEXT_IDS = {
    # VUA
    *("a1f-fragment08", "a1k-fragment02", "a2d-fragment05", "a7y-fragment03", "acj-fragment01"),
    *("alp-fragment01", "cdb-fragment04", "kbc-fragment13", "kbw-fragment11"),
    # SemCor
    *("br-a01", "br-b20", "br-e01", "br-f03", "br-j01", "br-k01", "br-l11", "br-n05", "br-p12", "br-r05"),
}
_EWT_FILE = "ud-ewt/en_ewt-ud-{}.conllu"
_SPLITS = ("train", "dev", "test")


class Corpora:
    """The corpora of one directory, by names such as "vua/dev". Each file is read once, on first use."""

    def __init__(self, root: Path | None = None) -> None:
        """Use the corpus directory `root`, or else that of `METAVERB_DATA`."""
        if root is None and not os.environ.get("METAVERB_DATA"):
            raise MetaverbError(
                "No corpus directory is set. Pass --data DIR or set METAVERB_DATA; "
                "'metaverb data download' fills the directory."
            )
        self.root = root or Path(os.environ["METAVERB_DATA"])
        get_nltk = self.get_nltk_directory
        self._read_treebank = cache(lambda file: read_conllu(self.root / file).sentences)
        load_vua = cache(partial(read_vua, self.root))
        load_magpie = cache(lambda: read_magpie(self.root))
        load_semcor = cache(lambda: read_semcor(get_nltk("semcor")))
        self._readers: dict[str, Callable[[], Iterable[Sentence]]] = {
            "vua/train": lambda: _select_texts(load_vua("train"), is_dev=False),
            "vua/dev": lambda: _select_texts(load_vua("train"), is_dev=True),
            "vua/test": lambda: load_vua("test"),
            "parseme/train": lambda: self._read_parseme_train(is_dev=False),
            "parseme/dev": lambda: self._read_parseme_train(is_dev=True),
            "parseme/test": lambda: self._read_treebank("parseme-1.1/test.cupt"),
            "streusle/train": lambda: self._read_streusle("train"),
            "streusle/test": lambda: self._read_streusle("test"),
            "ewt/train": lambda: self._read_ewt("train"),
            # PARSEME's labels are scarce, so the sentences that it shares with EWT are PARSEME's.
            "ewt/dev": lambda: remove_duplicates(self._read_ewt("dev"), self["parseme/test"] + self["parseme/train"]),
            "ewt/test": lambda: remove_duplicates(self._read_ewt("test"), self["parseme/train"]),
            **{f"ewt-trees/{split}": partial(self._read_ewt_trees, split) for split in _SPLITS},
            "moh/test": lambda: read_moh(self.root),
            "moh-x/test": lambda: read_moh_x(self.root),
            "magpie/train": lambda: load_magpie()["train"],
            "magpie/dev": lambda: load_magpie()["dev"],
            "magpie/test": lambda: load_magpie()["test"],
            **{f"model-labelled/{split}": partial(read_model_labelled, split, self.read_words) for split in _SPLITS},
            "propbank/train": lambda: read_propbank(self.root, self["ewt/train"]),
            "semcor/train": lambda: _select_texts(load_semcor(), is_dev=False),
            "semcor/dev": lambda: _select_texts(load_semcor(), is_dev=True),
            "light-verbs/train": lambda: label_light_verbs(self["ewt/train"], read_event_nouns(get_nltk("wordnet"))),
            "wordnet/train": lambda: read_wordnet(get_nltk("wordnet")),
            "framenet/train": lambda: read_framenet(get_nltk("framenet_v17"), read_event_nouns(get_nltk("wordnet"))),
        }
        self._sets: dict[str, list[Sentence]] = {}

    @property
    def names(self) -> list[str]:
        """The names of the sets."""
        return list(self._readers)

    def __getitem__(self, name: str) -> list[Sentence]:
        """Return the set `name`. A train set is as published: pass it through `create_held_out_filter` to train."""
        if name not in self._readers:
            raise MetaverbError(f"Unknown corpus {name!r}. Choose from: {', '.join(self.names)}.")
        if name not in self._sets:
            if not self.root.is_dir():
                raise MetaverbError(f"{self.root}: no such directory. Fill it with: metaverb data download")
            self._sets[name] = list(self._readers[name]())
        return self._sets[name]

    def read_words(self, name: str) -> Iterator[Words]:
        """Yield the words of each sentence of `name`: a set, or one of `NLTK_TEXT_NAMES`."""
        if name in self._readers:
            return (sentence.words for sentence in self[name])
        if name not in NLTK_TEXT_NAMES:
            raise MetaverbError(f"Unknown text {name!r}. Choose a set, or one of: {', '.join(NLTK_TEXT_NAMES)}.")
        return read_nltk_text(name, self.get_nltk_directory(name))

    def is_missing(self, name: str) -> bool:
        """Return whether `name` is a corpus, or a set of one, that is optional in evaluation and is not installed."""
        paths = {"magpie": self.root / MAGPIE_FILE, "propbank": self.root / PROPBANK_FILE}
        paths |= {"semcor": self._get_nltk_root() / "semcor", "model-labelled": self._get_nltk_root() / "abc"}
        path = paths.get(name.partition("/")[0])
        return path is not None and not path.exists()

    def create_held_out_filter(self, names: Iterable[str] | None = None) -> HeldOutFilter:
        """Create the filter for all training text, labelled or not.

        Args:
            names: The held-out sets. The default is every dev and test set, so all their corpora must be installed.
        """
        names = [name for name in self.names if not name.endswith("/train")] if names is None else names
        return HeldOutFilter(sentence.words for name in names for sentence in self[name])

    def get_nltk_directory(self, corpus: str) -> Path:
        """Return the directory of `corpus` in NLTK's data: under `NLTK_DATA`, or else under `root`/nltk_data."""
        directory = self._get_nltk_root() / corpus
        if not directory.is_dir():
            raise MetaverbError(f"{directory}: no such directory. Set NLTK_DATA to an unpacked copy of nltk_data.")
        return directory

    def _get_nltk_root(self) -> Path:
        return Path(os.environ.get("NLTK_DATA") or self.root / "nltk_data") / "corpora"

    def _read_parseme_train(self, is_dev: bool) -> list[Sentence]:
        # The LinES treebank, whose ids are plain numbers, is non-commercial, so it serves as dev.
        sentences = self._read_treebank("parseme-1.1/train.cupt")
        return [sentence for sentence in sentences if sentence.meta["id"].split()[-1].isdigit() == is_dev]

    def _read_streusle(self, split: str) -> Sequence[Sentence]:
        published, converted = f"streusle/streusle.ud_{split}.conllulex", f"streusle/{split}.cupt"
        return self._read_treebank(converted if (self.root / converted).exists() else published)

    def _read_ewt(self, split: str) -> Sequence[Sentence]:
        return self._read_treebank(_EWT_FILE.format(split))

    def _read_ewt_trees(self, split: str) -> Iterable[Sentence]:
        return read_trees(self.root / _EWT_FILE.format(split), self[f"ewt/{split}"])


def _select_texts(sentences: Iterable[Sentence], is_dev: bool) -> list[Sentence]:
    return [sentence for sentence in sentences if (sentence.meta["text_id"] in DEV_TEXT_IDS) == is_dev]
