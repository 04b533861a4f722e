"""Sample a corpus's results within the groups of `rates`, and forecast what reviewing the sample will give."""

import logging
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from metaverb.document import DocumentChunk
from metaverb.errors import format_names
from metaverb.io.spool import open_spool
from metaverb.io.unit_fields import get_unit_noun
from metaverb.parts_of_speech import PosSet
from metaverb.review.sampling import Sample, draw_sample
from metaverb.review.unit_ids import UnitLocation, hash_document_name, locate_units
from metaverb.statistics.correction import MIN_REVIEWED_COUNT, compute_corrected_rate
from metaverb.statistics.counts import CountTable, count_units
from metaverb.statistics.groups import Group
from metaverb.statistics.intervals import MIN_CLUSTER_COUNT

logger = logging.getLogger(__name__)

_MAX_FORECAST_GROUPS = 20
_FORECAST_TRIALS = 25


@contextmanager
def open_sample(
    chunks: Iterable[DocumentChunk], pos: PosSet, size: int, per: Sequence[str], seed: int
) -> Iterator[tuple[Sample, Iterator[DocumentChunk]]]:
    """Yield a sample, and the sentences that hold its units. If the block succeeds, log the forecast.

    Args:
        chunks: Results. They are read once.
        pos: Their selected parts of speech.
        size: The number of units to draw from each group.
        per: The keys that form the groups, as in `count_units`. With none, there is one group.
        seed: The seed of the draw.
    """
    document_indices: dict[str, int] = {}
    with open_spool() as spool:

        def spool_chunks() -> Iterator[DocumentChunk]:
            for chunk in chunks:
                document_hash = hash_document_name(chunk.name)
                document_indices.setdefault(document_hash, len(document_indices))
                # Pickled on its own, so that only the chunks with a drawn unit are built again.
                spool.append(([(document_hash, sentence.start) for sentence in chunk.sentences], pickle.dumps(chunk)))
                yield chunk

        def get_text_order(location: UnitLocation) -> tuple[int, int, int]:
            document_hash, _, head_index, sentence_start = location
            return document_indices[document_hash], sentence_start, head_index

        # The order of the groups determines the draw, which must not depend on the threshold.
        table = count_units(spool_chunks(), per, pos=pos, locator=locate_units, sorts_by_metaphors=False)
        groups = [group for group in table.groups if group.locations]
        sample = draw_sample([sorted(group.locations, key=get_text_order) for group in groups], size, seed, pos)
        drawn = {(document_hash, sentence_start) for document_hash, _, _, sentence_start in sample.strata}

        def iter_drawn_chunks() -> Iterator[DocumentChunk]:
            for locations, content in spool:
                if any(is_drawn := [location in drawn for location in locations]):
                    chunk = pickle.loads(content)
                    yield replace(chunk, sentences=tuple(compress(chunk.sentences, is_drawn)))

        yield sample, iter_drawn_chunks()
    for line in _describe_sample(table, groups, size, sample):
        logger.info("%s", line)


def forecast_margin(group: Group, threshold: float, sample_size: int) -> float | None:
    """Return the likely half-width of a corrected interval per 100 units, or None if there will be no interval.

    It is the median over simulated reviews, in which each unit is a metaphor with the probability of its score.

    Args:
        group: The model's scores.
        threshold: The score from which the model's label is "metaphor".
        sample_size: The number of the group's units that are reviewed, at most all.
    """
    rng, margins = np.random.default_rng(0), []
    for _ in range(_FORECAST_TRIALS):
        indices = rng.choice(len(group.scores), sample_size, replace=False)
        decisions = np.zeros(len(group.scores), "U8")
        decisions[indices] = np.where(rng.random(sample_size) < group.scores[indices], "metaphor", "literal")
        _, low, high = compute_corrected_rate(group, threshold, decisions).per_100_units
        if low is not None and high is not None:
            margins.append((high - low) / 2)
    return float(np.median(margins)) if margins else None


def _describe_sample(table: CountTable, groups: Sequence[Group], size: int, sample: Sample) -> Iterator[str]:
    noun, info = get_unit_noun(table.pos), sample.info
    strata = f", up to {size:,} per {' and '.join(table.by)}" if table.by else ""
    yield f"Drew {info.sample_size:,} of {info.population_size:,} {noun}s{strata}. Once every row has a decision:"
    correctable = [group for group in groups if size >= min(MIN_REVIEWED_COUNT, len(group.scores))]
    for group in islice(correctable, _MAX_FORECAST_GROUPS):
        count = min(size, len(group.scores))
        if margin := forecast_margin(group, table.threshold, count):
            interval = f"to within about ±{margin:.0f} per 100 {noun}s" if margin >= 1 else "to within ±1 or less"
        else:
            interval = f"with no interval, which needs {MIN_CLUSTER_COUNT} documents or speakers that vary"
        yield f"  {group.name} ({count:,} of {len(group.scores):,}): a corrected rate, {interval}"
    if omitted := correctable[_MAX_FORECAST_GROUPS:]:
        yield f"  {format_names(group.name for group in omitted)}: a corrected rate too"
    if names := [group.name for group in groups if size < min(MIN_REVIEWED_COUNT, len(group.scores))]:
        yield f"  {format_names(names)}: no corrected rate, which needs --sample {MIN_REVIEWED_COUNT} or more"
