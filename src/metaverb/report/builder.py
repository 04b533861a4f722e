"""The HTML report. Python computes every rate, interval and test, and the page only counts and displays."""

from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from metaverb.document import DocumentChunk
from metaverb.io.unit_fields import describe_pos, get_unit_noun
from metaverb.parts_of_speech import VERB_POS
from metaverb.report.encoding import encode_chunks
from metaverb.report.estimates import encode_estimates
from metaverb.report.method import describe_method, list_references
from metaverb.report.page import render_page
from metaverb.statistics.counts import CountTable, count_units
from metaverb.statistics.rates import Rate

# They share one scope, and each uses only the declarations of earlier ones while it loads.
_SCRIPTS = (
    *("vendor/d3.LICENSE", "vendor/d3.min.js", "vendor/plot.LICENSE", "vendor/plot.umd.min.js"),
    *("dom.js", "corpus.js", "state.js", "downloads.js", "tables.js", "plots.js", "units.js", "filters.js"),
    *("findings.js", "rates.js", "trend.js", "domains.js", "rankings.js", "position.js", "concordance.js", "text.js"),
)


def write_report(chunks: Iterable[DocumentChunk], stream: TextIO, describe_filters: Callable[[], str] = str) -> None:
    """Write the report of results as one group.

    Args:
        chunks: The results. All have the same selection of parts of speech.
        stream: The output.
        describe_filters: Returns the sentences on the filters, once `chunks` have been read.
    """
    chunks = list(chunks)
    table = count_units(chunks, pos=chunks[0].pos if chunks else VERB_POS)
    stream.write(render_report(chunks, table, (), describe_filters()))


def render_report(
    chunks: Iterable[DocumentChunk],
    table: CountTable,
    corrected_rates: Sequence[Rate] = (),
    filter_description: str = "",
) -> str:
    """Return the report as one HTML page.

    Args:
        chunks: The results.
        table: Their counts.
        corrected_rates: The rates from a reviewed sample, if there is one.
        filter_description: Sentences on what was filtered, for the method paragraph.
    """
    chunks = list(chunks)
    estimates = encode_estimates(chunks, table, corrected_rates)
    parts = {name for name in ("trend", "keyness") if estimates[name]} | ({"correction"} if corrected_rates else set())
    data = {
        **encode_chunks(chunks, table.keys),
        **estimates,
        "noun": get_unit_noun(table.pos),
        "threshold": table.threshold,
        "countedName": table.clustering.counted_name,
        "nestingNote": table.clustering.describe_nesting(),
        "documentCount": len({chunk.name for chunk in chunks}),
        "hasUnitFilter": bool(table.model_info and table.model_info.unit_filter),
        "filterDescription": f"The units are {describe_pos(table.pos)}. " * (table.pos != VERB_POS)
        + filter_description,
        "method": describe_method(table, filter_description, parts),
        "references": list_references(parts),
    }
    return render_page("report", data, libraries=_SCRIPTS)
