"""The lexicon of verbal expressions: particle verbs, prepositional verbs, idioms and light verbs.

The packaged file is Zstandard-compressed text. An empty line ends its credits. Each further line has a verb and then,
separated by tabs, its entries: the words after the verb, a colon and the entry's type.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from metaverb.lexicon.expressions import create_key
from metaverb.lexicon.patterns import PARTICLE_WORDS, Entry, EntryType, Pattern, compile_pattern
from metaverb.text.sorted_table import load_table
from metaverb.units import ExpressionGroup

EXPRESSION_LEXICON_PATH = Path(__file__).with_name("verbal_expressions.tsv.zst")


class VerbPatterns(NamedTuple):
    """The patterns of one verb."""

    # By the word that may be the verb's particle.
    particles: Mapping[str, Pattern]
    # Prepositional verbs and phrases, by each form of their longest word, which is seldom a frequent one.
    by_anchor: Mapping[str, Sequence[Pattern]]
    # The lemma of each phrase, by `create_key`. Of "take place" and "take one's place", it is the shorter.
    lemmas: Mapping[str, str]


_NO_PATTERNS = VerbPatterns({}, {}, {})


class ExpressionLexicon:
    """Patterns by verb. The file is read on first use, and a verb's entries are compiled on its first use.

    Args:
        user_entries: Entries that add to those of the file, and override those with the same lemma.
        path: The file. None gives a lexicon of `user_entries` alone.
    """

    def __init__(self, user_entries: Iterable[Entry] = (), path: Path | None = EXPRESSION_LEXICON_PATH) -> None:
        self._path = path
        self._patterns: dict[str, VerbPatterns] = {}
        self.user_entries: dict[str, list[Entry]] = {}
        for entry in user_entries:
            self.user_entries.setdefault(entry.form.partition(" ")[0], []).append(entry)

    def get_patterns(self, verb: str) -> VerbPatterns:
        """Return the patterns that begin with the lemma `verb`."""
        if (patterns := self._patterns.get(verb)) is None:
            line = (self._path and load_table(self._path).find_line(f"{verb}\t")) or ""
            if not line and verb not in self.user_entries:
                return _NO_PATTERNS  # not cached, since the number of unlisted words is unbounded
            fields = (field.rpartition(":") for field in line.split("\t") if field)
            entries = [Entry(f"{verb} {words}", EntryType(name)) for words, _, name in fields]
            patterns = self._patterns[verb] = _index_patterns([*entries, *self.user_entries.get(verb, ())])
        return patterns


def _index_patterns(entries: Iterable[Entry]) -> VerbPatterns:
    particles: dict[str, Pattern] = {}
    by_anchor: dict[str, list[Pattern]] = {}
    lemmas: dict[str, str] = {}
    for pattern in {pattern.lemma: pattern for pattern in filter(None, map(compile_pattern, entries))}.values():
        anchor = max(pattern.elements, key=lambda element: (element.is_keyword, len(element.word)))
        if len(pattern.elements) == 1 and anchor.word in PARTICLE_WORDS and not anchor.is_keyword:
            particles[anchor.word] = pattern
            if pattern.entry.type in (EntryType.COLLOCATION, EntryType.PARTICLE):
                continue  # a dictionary's "do in" or "take on" has a particle, and no preposition
        if pattern.group == ExpressionGroup.PHRASE:
            key = create_key(pattern.lemma)
            lemmas[key] = min(lemmas.get(key, pattern.lemma), pattern.lemma, key=len)
        if pattern.group != ExpressionGroup.PARTICLE:
            for form in anchor.forms:
                by_anchor.setdefault(form, []).append(pattern)
    return VerbPatterns(particles, by_anchor, lemmas)
