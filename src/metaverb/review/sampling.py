"""Draw a random sample of units, and record the draw."""

import random
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from metaverb.io.unit_fields import get_unit_noun
from metaverb.parts_of_speech import VERB_POS, PosSet, format_pos, parse_pos
from metaverb.review.layout import SHEET_FORMAT
from metaverb.review.unit_ids import UnitLocation

_SAMPLE_INFO = re.compile(r"; ([0-9]+) of ([0-9]+) (?:verbs|units \(([a-z,]+)\)); seed (-?[0-9]+); (\w+)/(\w+)")
_STRATUM = re.compile(r"; stratum ([0-9]+) of size ([0-9]+)")


@dataclass(frozen=True)
class SampleInfo:
    """How a sheet's rows were drawn. Every row holds it in the column `sheet`, so that it survives sorting and CSV."""

    sample_size: int
    population_size: int
    pos: PosSet
    seed: int
    # Of the locations of all the units, and of those that were drawn with their strata.
    population_hash: str
    sample_hash: str

    def __str__(self) -> str:
        selection = "" if self.pos == VERB_POS else f" ({format_pos(self.pos)})"
        return (
            f"metaverb sheet {SHEET_FORMAT}; {self.sample_size} of {self.population_size} {get_unit_noun(self.pos)}s"
            f"{selection}; seed {self.seed}; {self.population_hash}/{self.sample_hash}"
        )

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Return the record whose string form starts `text`, or None if it is invalid."""
        if not (match := _SAMPLE_INFO.search(text.lower())):
            return None
        return cls(int(match[1]), int(match[2]), parse_pos(match[3] or "verb"), int(match[4]), match[5], match[6])


class Stratum(NamedTuple):
    """A group that was sampled on its own. The cell `sheet` has no name for it, since a sheet may be blind."""

    number: int
    population_size: int

    def __str__(self) -> str:
        return f"; stratum {self.number} of size {self.population_size}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Return the stratum whose string form is in `text`, or None if there is none."""
        return cls(int(match[1]), int(match[2])) if (match := _STRATUM.search(text.lower())) else None


class Sample(NamedTuple):
    """The result of `draw_sample`."""

    info: SampleInfo
    # The drawn units, each with its stratum, or with None if the population is one group.
    strata: Mapping[UnitLocation, Stratum | None]


def draw_sample(groups: Sequence[Sequence[UnitLocation]], size: int, seed: int, pos: PosSet) -> Sample:
    """Draw a simple random sample from each group.

    Args:
        groups: The population. The order of the groups, and that within each, determines the draw.
        size: The number of units to draw from each group. A smaller group is taken whole.
        seed: The seed of the draw.
        pos: The parts of speech of the population.
    """
    rng = random.Random(seed)
    strata: dict[UnitLocation, Stratum | None] = {}
    for number, locations in enumerate(groups, 1):
        stratum = Stratum(number, len(locations)) if len(groups) > 1 else None
        strata |= dict.fromkeys(rng.sample(locations, min(size, len(locations))), stratum)
    hashes = hash_units((location, None) for group in groups for location in group), hash_units(strata.items())
    return Sample(SampleInfo(len(strata), sum(map(len, groups)), pos, seed, *hashes), strata)


def hash_units(units: Iterable[tuple[UnitLocation, Stratum | None]]) -> str:
    """Return a hash of `units`, each with its stratum or None, that does not depend on their order."""
    texts = (
        f"{document}-{sentence}-{index}-{start}{stratum or ''}" for (document, sentence, index, start), stratum in units
    )
    return f"{sum(map(zlib.crc32, map(str.encode, texts))) % 16**8:08x}"
