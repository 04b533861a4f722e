"""The settings of a training run, as TOML files."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from metaverb.errors import MetaverbError
from metaverb.io.source import read_text

type Ratio = Annotated[float, Field(ge=0, le=1)]

# The only set with tags and arcs in metaverb's tokenization.
TREEBANK_SET = "ewt-trees/train"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class SamplingRates(_Table):
    """How often an epoch holds a sentence of one set, on average."""

    without_expression: NonNegativeFloat = 1
    with_expression: NonNegativeFloat = 1
    # For MAGPIE: the maximum number of sentences per epoch for an idiom's figurative use, and for its literal use.
    max_per_idiom: PositiveFloat | None = None


class EncoderConfig(_Table):
    """A pretrained encoder, and the changes to it."""

    # A model on the Hugging Face hub, or a directory with one.
    model_name: str
    revision: str = "main"
    # For the model card.
    license: str = "see its model card"
    # The pretrained layers to keep, if not all.
    layer_indices: list[NonNegativeInt] | None = Field(default=None, min_length=1)
    # Above 0, the embeddings are frozen too.
    frozen_layer_count: NonNegativeInt = 0
    # Above 0, a LoRA adapter of this rank is trained in place of the encoder's weights.
    lora_rank: NonNegativeInt = 0
    dropout: float = Field(default=0, ge=0, lt=1)
    attention_dropout: float = Field(default=0, ge=0, lt=1)
    # Prunes each feed-forward block to this width and anneals it to ReLU, which runs in int8 throughout.
    relu_intermediate_size: PositiveInt | None = None


class ContrastHeads(_Table):
    """The paper's two terms of the metaphor logit."""

    spv: bool = False
    mip: bool = False


class TrainingArguments(_Table):
    """The optimizer and the schedule of one stage."""

    seed: NonNegativeInt = 0
    epochs: PositiveInt = 1
    # Above 0, it replaces `epochs`: the stage ends after this many subword tokens.
    token_budget: NonNegativeInt = 0
    max_tokens_per_batch: PositiveInt = 768
    learning_rate: PositiveFloat
    # The factor from a layer's learning rate to that of the layer below it.
    layer_decay: float = Field(default=1, gt=0, le=1)
    # 0 freezes the embeddings.
    embedding_learning_rate: NonNegativeFloat = 0
    head_learning_rate: PositiveFloat = 1e-3
    # These biases have much further to move than a weight has.
    convention_learning_rate: PositiveFloat = 2e-2
    distance_learning_rate: PositiveFloat = 1e-2
    weight_decay: NonNegativeFloat = 0.01
    # The shares of the steps over which the learning rate rises from 0, and falls to 0 at the end.
    warmup_ratio: Ratio = 0.08
    decay_ratio: Ratio = 1
    metaphor_weight: NonNegativeFloat = 2
    load_best_epoch: bool = False


class ModelConfig(TrainingArguments):
    """A model that is trained from a pretrained encoder."""

    encoder: EncoderConfig
    heads: ContrastHeads = ContrastHeads()


class TeacherConfig(ModelConfig):
    """A model that labels text for the student."""

    # Multiplies the sampling rates of every set but VUA.
    auxiliary_rate_factor: NonNegativeFloat = 1


class DistillationConfig(_Table):
    """The text that the teachers label, beside the training sentences."""

    # Corpora in NLTK's data, or the stems of files in the text directory.
    texts: list[str] = []
    # The number of words and punctuation marks to sample from all of it.
    word_budget: PositiveInt | None = None
    # Fine-tuned teachers are overconfident, and softer targets carry more of their ranking.
    metaphor_temperature: PositiveFloat = 2
    presence_temperature: PositiveFloat = 1.4
    punctuation_dropout: Ratio = 0.04


class FineTuningConfig(TrainingArguments):
    """Further training on gold labels, with the model's own outputs as the targets wherever those are unknown."""

    learning_rate: PositiveFloat = 1e-4
    head_learning_rate: PositiveFloat = 2e-4
    convention_learning_rate: PositiveFloat = 2e-4
    distance_learning_rate: PositiveFloat = 2e-4
    # The number of top layers to train, if not all.
    trained_layer_count: PositiveInt | None = None
    # The default is the recipe's own `train`.
    train: dict[str, SamplingRates] | None = Field(default=None, min_length=1)
    # Sentences without labels, on which the model's outputs are retained: sampling rates by set or NLTK corpus.
    texts: dict[str, PositiveFloat] = {}
    # If false, expressions are learned from the labels alone, since the model's own follow another convention.
    retain_expressions: bool = True


class Recipe(_Table):
    """The stages that make a model for `metaverb.load`."""

    name: str
    # For the card of the bundled weights alone. It is never stored with a run.
    provenance_note: str = Field(default="", exclude=True)
    # Their sentences train nothing. The default is every dev and test set.
    held_out_sets: list[str] | None = None
    quantization: Literal["static", "dynamic"] = "dynamic"
    # The probability that a sentence also occurs without punctuation, as in a transcript.
    punctuation_dropout: Ratio = 0.06
    # How often an epoch holds "gave the idea up" for a treebank's "gave up the idea".
    particle_shift_rate: NonNegativeFloat = 0
    train: dict[str, SamplingRates] = Field(min_length=1)
    teachers: list[TeacherConfig] = []
    distillation: DistillationConfig = DistillationConfig()
    model: ModelConfig | None = None
    # A model's name or directory. It replaces the stages before `fine_tuning`.
    init_from: str | None = None
    fine_tuning: FineTuningConfig | None = None

    @model_validator(mode="after")
    def _check_stages(self) -> Self:
        for name in self.train_set_names:
            if not name.endswith("/train"):
                raise ValueError(f"{name} is held out, and train takes train sets only")
        if self.init_from:
            if not self.fine_tuning:
                raise ValueError("init_from needs a [fine_tuning] table")
        elif not self.model:
            raise ValueError("expected a [model] table or init_from")
        elif self.model.encoder.lora_rank:
            raise ValueError("model.encoder.lora_rank must be 0, since an adapter cannot be exported")
        elif TREEBANK_SET not in self.train:
            raise ValueError(f"train lacks {TREEBANK_SET!r}, which trains the tagger that finds verbs")
        elif self.distillation.texts and not self.teachers:
            raise ValueError("distillation.texts needs teachers")
        return self

    @property
    def train_set_names(self) -> list[str]:
        """The gold sets of every stage."""
        fine_tuning_sets = self.fine_tuning.train if self.fine_tuning else None
        return list(self.train | (fine_tuning_sets or {}))


class MultitaskRecipe(ModelConfig):
    """metaverb's model, on PVTM alone."""

    name: str
    heads: ContrastHeads = ContrastHeads(spv=True, mip=True)


class PaperRecipe(_Table):
    """The paper's token classifier, on PVTM. The defaults are those of its section 6.3."""

    name: str
    seed: NonNegativeInt = 0
    encoder: EncoderConfig
    w1: NonNegativeFloat = 0
    w2: NonNegativeFloat = 0
    epochs: PositiveInt = 15
    warmup_epochs: NonNegativeFloat = 3
    learning_rate: PositiveFloat = 3e-5
    dropout: float = Field(default=0.2, ge=0, lt=1)
    batch_size: PositiveInt = 100
    max_length: int = Field(default=150, gt=2, le=512)
    class_weight: PositiveFloat = 150
    # Train and predict on the targets alone. Every other word gets 0.
    targets_only: bool = False
    threshold_from_dev: bool = False


class TargetsRecipe(_Table):
    """No model: every target of PVTM gets the label 1."""

    name: str
    seed: NonNegativeInt = 0


type PvtmRecipe = PaperRecipe | MultitaskRecipe | TargetsRecipe
_KINDS: dict[str, type[Recipe | PvtmRecipe]] = {
    "model": Recipe,
    "paper": PaperRecipe,
    "multitask": MultitaskRecipe,
    "targets": TargetsRecipe,
}


def read_recipe(*paths: Path) -> Recipe | PvtmRecipe:
    """Read a recipe and its overrides from `paths`.

    A later file's keys replace an earlier one's. Tables are merged, and `false` removes one. A file's key `extends`
    names a file, relative to its own directory, that is read just before it.

    Raises:
        MetaverbError: A file is no valid TOML, or a key is unknown, missing or invalid.
    """
    values: dict[str, Any] = {}
    for path in paths:
        table = _read_toml(path)
        if base_filename := table.pop("extends", None):
            values = _merge_tables(values, _read_toml(path.parent / str(base_filename)))
        values = _merge_tables(values, table)
    location, kind = " + ".join(map(str, paths)), str(values.pop("kind", "model"))
    if kind not in _KINDS:
        raise MetaverbError(f"{location}: unknown kind {kind!r}. Choose from: {', '.join(_KINDS)}.")
    try:
        return _KINDS[kind].model_validate(values)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and is the more useful of the two to name.
        first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        cause = "unknown key" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
        message = ": ".join(filter(None, (location, ".".join(map(str, first["loc"])), cause)))
        raise MetaverbError(f"{message}. See docs/training.md for the keys, and CHANGELOG.md for old ones.") from error


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise MetaverbError(f"{path}: not valid TOML: {error}. Correct the file.") from error


def _merge_tables(base: Mapping[str, Any], override: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in override.items():
        if isinstance(base.get(key), dict) and value is False:
            del merged[key]
        elif isinstance(base.get(key), dict) and isinstance(value, dict):
            merged[key] = _merge_tables(base[key], value)
        else:
            merged[key] = value
    return merged
