"""Model cards: what a model was trained on, who made that data, and on what terms."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from metaverb.datasets.licenses import CORPUS_LICENSES, CorpusLicense
from metaverb.datasets.tables import read_table_rows
from metaverb.inference.directory import CARD_FILENAME, ModelDirectory
from metaverb.training.recipe import EncoderConfig, Recipe

_TEXT_SOURCES_PATH = Path(__file__).with_name("text_sources.tsv")
_LICENSE_HEADERS = ("data", "made or labelled by", "terms")
_SUMMARY = """\
Scores every word of English text for metaphor in the sense of MIPVU, joins multi-word verbs, and gives each word its
part of speech, dependency arc, supersense and novelty. It runs in int8. `model.json` holds the recipe, the thresholds
and the dev scores."""
_TERMS_AND_LIMITS = """\
## Terms

The weights carry the terms of the data and the encoders on this card, not the Apache licence of metaverb's code.

## Limits

English only. MIPVU counts conventional metaphors (*prices rose*), which many readers would not. Light verbs,
prepositional verbs and idioms are found less reliably than phrasal verbs. No training set has a multi-verb
construction, so none is predicted."""


def create_card(recipe: Recipe, record: Mapping[str, Any], is_bundled: bool = False) -> str:
    """Return the card of a model, in Markdown.

    Args:
        recipe: The recipe that made it.
        record: Its manifest's "training" entry, with the "dev" scores.
        is_bundled: Whether these are the bundled weights, which alone the recipe's `provenance_note` describes.
    """
    scores = ", ".join(f"{name} {value:.1f}" for name, value in record["dev"].items())
    held_out = "every dev and test set" if recipe.held_out_sets is None else ", ".join(recipe.held_out_sets)
    text_names = recipe.fine_tuning.texts if recipe.fine_tuning else ()
    corpus_names = [name.partition("/")[0] for name in (*recipe.train_set_names, *text_names)]
    fine_tuning_names = [name for name in recipe.train_set_names if name not in recipe.train]
    sections = [
        f"# metaverb model `{recipe.name}`",
        _SUMMARY,
        recipe.provenance_note.strip() if is_bundled else "",
        f"Dev F1, on the corpora's own words: {scores}.\n"
        "The thresholds were chosen on these sets, so expect a little less elsewhere.",
        *([] if recipe.init_from else _format_encoders(recipe)),
        "## Labelled data",
        _format_licenses([*corpus_names, *["novelty"] * ("vua" in corpus_names)]),
        f"Used for fine-tuning only: {', '.join(fine_tuning_names)}." if fine_tuning_names else "",
        *(_format_texts(recipe.distillation.texts) if recipe.teachers and not recipe.init_from else []),
        f"The sentences of these sets were dropped from all training text: {held_out or 'the dev sets'}.",
        _TERMS_AND_LIMITS,
        _format_original(ModelDirectory.open(recipe.init_from)) if recipe.init_from else "",
    ]
    return "\n\n".join(filter(None, sections)).rstrip() + "\n"


def create_sheet_card(name: str, original: ModelDirectory, decision_count: int) -> str:
    """Return the card of the model `name`, which is `original` fine-tuned on `decision_count` decisions."""
    summary = f"Fine-tuned on {decision_count:,} decisions from a review sheet."
    return f"# metaverb model `{name}`\n\n{summary}\n\n{_format_original(original)}"


def _format_original(original: ModelDirectory) -> str:
    path = original.path / CARD_FILENAME
    introduction = f"## The original model\n\nIt was fine-tuned from `{original.name}` ({original.hash})"
    if not path.is_file():
        return f"{introduction}, whose terms still hold.\n"
    card = path.read_text(encoding="utf-8")
    return f"{introduction}, whose card follows. Its terms still hold, and its scores do not.\n\n{card}"


def _format_encoders(recipe: Recipe) -> list[str]:
    assert recipe.model is not None
    roles: list[tuple[str, EncoderConfig]] = [("this model", recipe.model.encoder)]
    roles += [(f"teacher {number}", teacher.encoder) for number, teacher in enumerate(recipe.teachers, 1)]
    rows = [(role, f"`{encoder.model_name}`", encoder.license) for role, encoder in roles]
    return ["## Encoders", _format_table(("", "pretrained encoder", "terms"), rows)]


def _format_texts(names: Sequence[str]) -> list[str]:
    summary = "The teachers were trained on the labelled data. This model was distilled from them, on those sentences"
    if not names:
        return [f"{summary}, **model-labelled**."]
    return ["## Model-labelled text", f"{summary} and on this text, all **model-labelled**.", _format_licenses(names)]


def _format_licenses(names: Iterable[str]) -> str:
    rows = read_table_rows(_TEXT_SOURCES_PATH, "name", *CorpusLicense._fields)
    licenses = {row["name"]: CorpusLicense(*(row[field] for field in CorpusLicense._fields)) for row in rows}
    licenses |= CORPUS_LICENSES
    return _format_table(
        _LICENSE_HEADERS, (licenses.get(name, (name, "not recorded", "not recorded")) for name in dict.fromkeys(names))
    )


def _format_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headers, ["---"] * len(headers), *rows))
