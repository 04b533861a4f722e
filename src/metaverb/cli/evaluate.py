"""`metaverb evaluate`: score a model on the public corpora or on a review sheet."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from metaverb.cli import options
from metaverb.errors import MetaverbError

logger = logging.getLogger(__name__)

_CORPUS_NAMES = ("vua", "moh-x", "parseme", "streusle", "magpie", "model-labelled", "ewt")


@click.command()
@click.argument("corpus", nargs=-1, type=click.Choice(_CORPUS_NAMES))
@options.model
@options.threshold
@options.data
@click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
@click.option("--details", is_flag=True, help="Also by genre, part of speech, seen and unseen verb, and category.")
@click.option("--gold", type=options.PATH, help="Score on a review sheet's decisions, and not on the corpora.")
@click.option("--runs", type=options.PATH, help="Print the paper's Table 3 from the PVTM runs in this directory.")
@click.option("--output", "-o", type=options.PATH, help="Also save the scores (.json).")
def evaluate(
    corpus: tuple[str, ...],
    model: str,
    threshold: float | None,
    data: Path | None,
    split: str,
    details: bool,
    gold: Path | None,
    runs: Path | None,
    output: Path | None,
) -> None:
    """Score a model on the public corpora, from raw text, with 95% bootstrap intervals."""
    from tqdm import tqdm

    from metaverb.datasets.splits import Corpora
    from metaverb.evaluation.metrics import Score
    from metaverb.evaluation.suite import EVALUATION_SETS, Evaluation, score_decisions
    from metaverb.io.output import check_output_path, get_output_format, open_output_stream
    from metaverb.loading import load
    from metaverb.review.gold import create_gold_sentences
    from metaverb.review.sheet import read_sheet

    if runs:
        print_pvtm_results(_read_pvtm_results(runs))
        return
    if gold and corpus:
        raise click.UsageError("Give either corpora or --gold.")
    if missing := set(corpus) - set(EVALUATION_SETS[split]):
        raise click.UsageError(f"{min(missing)} has no {split} set.")
    if output:
        get_output_format(output, ["json"])
        check_output_path(output, [])
    detector = load(model, threshold=threshold)
    scores: dict[str, Score] = {}
    if gold:
        split = "review sheet"
        scores[gold.name] = score_decisions(detector, create_gold_sentences(read_sheet(gold)))
    else:
        corpora = Corpora(data)
        evaluation = Evaluation(detector, corpora, split, details)
        for name in tqdm(corpus or EVALUATION_SETS[split], unit="corpus", leave=False, disable=None):
            if not corpus and corpora.is_missing(name):
                remedy = "Set NLTK_DATA." if name == "model-labelled" else "Run: metaverb data download"
                logger.warning("%s: %s is missing, so it is skipped. %s", corpora.root, name, remedy)
            else:
                scores.update(evaluation.score_corpus(name))
    summaries = {title: score.summarize() for title, score in scores.items()}
    model_info = detector.model_info
    if output:  # first, since standard output may close
        with open_output_stream(output) as stream:
            record = {"model": model_info.hash, "threshold": model_info.threshold, "split": split, "scores": summaries}
            stream.write(json.dumps(record, indent=1) + "\n")
    click.echo(f"{model_info.name} ({model_info.hash}), threshold {model_info.threshold}, {split}", err=True)
    print_scores(summaries)


# For each main figure of a summary: its column title, the columns before it, and the number of decimals.
_TABLE_LAYOUTS = {
    "f1": ("F1", ("n", "precision", "recall"), 1),
    "percent": ("%", ("n", "correct"), 1),
    "spearman": ("Spearman", ("n",), 2),
}


def print_scores(summaries: Mapping[str, Mapping[str, float]]) -> None:
    """Print the `summaries` of scores, by title, in one table for each type of score."""
    from metaverb.cli.tables import print_table
    from metaverb.statistics.intervals import Estimate

    keys = [key for key in _TABLE_LAYOUTS if any(key in summary for summary in summaries.values())]
    for key in keys:
        name, columns, decimals = _TABLE_LAYOUTS[key]
        rows = (
            (title, *map(summary.get, columns), Estimate(summary[key], summary["low"], summary["high"]))
            for title, summary in summaries.items()
            if key in summary
        )
        if key != keys[0]:
            click.echo()
        print_table(("", *columns, f"{name} (95% interval)"), rows, decimals)


def print_pvtm_results(results: Sequence[Mapping[str, Any]]) -> None:
    """Print the paper's Table 3 from the saved `results` of runs on PVTM."""
    from metaverb.cli.tables import print_table
    from metaverb.statistics.intervals import Estimate

    rows = (
        (result["recipe"]["name"], result["words"], *(Estimate(*values) for values in result["test"].values()))
        for result in results
    )
    print_table(("PVTM test, 95% intervals", "words", *results[0]["test"]), rows)


def _read_pvtm_results(directory: Path) -> list[dict[str, Any]]:
    from metaverb.paper.pvtm_files import RESULT_FILENAME

    results = [json.loads(path.read_bytes()) for path in sorted(directory.glob(f"*/{RESULT_FILENAME}"))]
    if not results or not all("test" in result for result in results):
        raise MetaverbError(f"{directory}: it holds no runs scored on test. Train the paper's recipes into it.")
    if len({result["pvtm"] for result in results}) > 1:
        raise MetaverbError(f"{directory}: its runs are on different builds of PVTM. Use a directory per build.")
    return results
