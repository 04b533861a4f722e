"""Correct the model's rates from a reviewed random sample (prediction-powered inference).

The annotator's label minus the model's, weighted by the inverse of the unit's inclusion probability, is added to the
model's count in that unit's cluster. The jackknife then covers both sources of error at once.
"""

import logging
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from metaverb.errors import format_names
from metaverb.io.unit_fields import get_unit_noun
from metaverb.parts_of_speech import format_pos
from metaverb.review.population import Population
from metaverb.statistics.counts import CountTable
from metaverb.statistics.groups import Group
from metaverb.statistics.intervals import FloatArray, compute_effective_count
from metaverb.statistics.rates import Rate, compute_weighted_rate
from metaverb.units import NOT_A_UNIT, NOT_A_VERB

logger = logging.getLogger(__name__)

# A smaller sample too often holds none of the model's errors.
MIN_REVIEWED_COUNT = 30


def compute_corrected_rates(table: CountTable, population: Population) -> list[Rate]:
    """Return the corrected rates of the groups that have one, and log why any group has none.

    Args:
        table: Counts with the locations that `population` gave.
        population: It has the reviewed sample.
    """
    sheet, unfiltered = population.sheet, population.unfiltered_locations
    noun = get_unit_noun(sheet.pos)
    if not table.pos <= sheet.pos:
        message = "%s: no corrected rates, since it was drawn with --pos %s, and not %s. Omit --pos."
        logger.warning(message, sheet.path, format_pos(sheet.pos), format_pos(table.pos))
        return []
    counted = {location for group in table.groups for location in group.locations}
    for row in sheet.rows:
        if row.key and row.decision and row.key.location not in counted and row.key.location not in unfiltered:
            message = "%s: the decision on %r matches no %s in these results."
            logger.warning(message, row.location, row.cells["verb"], noun)
    if population.validate_sample(counted) and (cause := population.validate_sample(unfiltered or counted)):
        message = "%s: no corrected rates, since %s. Review every row of a sheet from 'detect --sample'."
        logger.warning(message, sheet.path, cause)
        return []
    if added_count := sum(row.key is None for row in sheet.rows):
        message = "%s: %d added %s(s) are left out, as their sampling probability is unknown."
        logger.warning(message, sheet.path, added_count, noun)
    decided_rows = {row.key.location: row for row in sheet.rows if row.key and row.decision != "unsure"}
    stratum_counts = Counter(row.stratum for row in decided_rows.values())
    rates, skipped_names = [], []
    for group in table.groups:
        if not group.locations:
            continue
        decisions, weights = np.zeros(len(group.locations), "U10"), np.zeros(len(group.locations))
        for index, location in enumerate(group.locations):
            if decided_row := decided_rows.get(location):
                decisions[index], stratum = decided_row.decision, decided_row.stratum
                # How many units it represents, up to a common factor. "unsure" shrinks its own stratum.
                weights[index] = stratum.population_size / stratum_counts[stratum] if stratum else 1
        # Where a group spans strata, unequal weights make its sample worth fewer units.
        if weights.all() or (weights.any() and round(compute_effective_count(weights)) >= MIN_REVIEWED_COUNT):
            rates.append(compute_corrected_rate(group, table.threshold, decisions, weights))
        else:
            skipped_names.append(group.name)
    if skipped_names:
        message = "%s: no corrected rate for %s: its sample is worth under %d reviewed %ss."
        logger.warning(message, sheet.path, format_names(skipped_names), MIN_REVIEWED_COUNT, noun)
    return rates


def compute_corrected_rate(
    group: Group, threshold: float, decisions: NDArray[np.str_], design_weights: FloatArray | None = None
) -> Rate:
    """Return the corrected rate of one group.

    Args:
        group: The model's scores.
        threshold: The score from which the model's label is "metaphor".
        decisions: The decision on each of the group's units, or "" if it was not reviewed.
        design_weights: Per reviewed unit, proportional to the inverse of its inclusion probability. None is equal.
    """
    indices = np.flatnonzero(decisions != "")
    is_census = len(indices) == len(decisions)
    weights = np.ones(len(indices)) if design_weights is None or is_census else design_weights[indices].astype(float)
    weights *= len(decisions) / weights.sum()
    # An infinite score marks a decision against the model. Taken as a prediction, it would hide that error.
    metaphor_weights = ((group.scores >= threshold) ^ np.isinf(group.scores)).astype(float)
    metaphor_weights[indices] += weights * ((decisions[indices] == "metaphor") - metaphor_weights[indices])
    unit_weights = np.ones(len(decisions))
    unit_weights[indices] -= weights * np.isin(decisions[indices], [NOT_A_VERB, NOT_A_UNIT])
    return compute_weighted_rate(group, metaphor_weights, unit_weights)
