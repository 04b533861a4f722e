"""Run the stages of a recipe. Each resumes from its own checkpoint."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from metaverb.datasets.splits import Corpora
from metaverb.export.calibration import DEV_SETS, DevSetEvaluator
from metaverb.inference.decoder_config import DecoderConfig
from metaverb.inference.directory import ModelDirectory
from metaverb.inference.tokenization import SubwordTokenizer
from metaverb.inference.torch_backend import TorchBackend
from metaverb.modeling.model import MetaverbModel
from metaverb.training.checkpoints import delete_checkpoint_directory, prepare_checkpoint_directory
from metaverb.training.dataset import Dataset
from metaverb.training.gold import GoldData
from metaverb.training.initialization import check_bert_architecture, initialize_model, prepare_for_device
from metaverb.training.labelling import label_dataset, load_labels, read_labelled_window_count
from metaverb.training.loop import Scores, TrainingSetup, format_scores, train_model
from metaverb.training.recipe import FineTuningConfig, ModelConfig, Recipe, TeacherConfig, TrainingArguments
from metaverb.training.release import export_model, load_tagging_model
from metaverb.training.setups import create_distillation_setup, create_fine_tuning_setup, create_gold_setup
from metaverb.training.text import create_text_dataset, open_texts

logger = logging.getLogger(__name__)


def run_recipe(
    recipe: Recipe,
    output_directory: Path,
    corpora: Corpora,
    text_directory: Path | None = None,
    device: str | None = None,
) -> dict[str, Any]:
    """Train and export a model, or resume doing so. Return its manifest's "training" entry.

    Args:
        recipe: The stages.
        output_directory: The model directory to write. It holds the checkpoints until then.
        corpora: The data.
        text_directory: The directory with the files that `recipe.distillation.texts` names.
        device: A torch device. The default is CUDA if there is one, and else the CPU.

    Raises:
        MetaverbError: Data or an encoder is missing, or `output_directory` holds something else.
    """
    checkpoint_directory = prepare_checkpoint_directory(output_directory, recipe.model_dump_json())
    for name in (*DEV_SETS, *recipe.train_set_names):
        corpora[name]  # so that missing data is an error now, and not after hours of training
    run = _Run(recipe, checkpoint_directory, corpora, text_directory, device)
    record: dict[str, Any] = {"stages": run.stage_records}
    if recipe.init_from:
        model = load_tagging_model(recipe.init_from)
        record["fine_tuned_from"] = ModelDirectory.open(recipe.init_from).hash
    else:
        assert recipe.model is not None
        model = run.train_new_model(recipe.model)
    if recipe.fine_tuning:
        run.fine_tune_model(model, recipe.fine_tuning)
    logger.info("export: quantizing the model, and tuning its decoder on dev")
    record = export_model(model, recipe, output_directory, corpora, record)
    delete_checkpoint_directory(output_directory)
    return record


class _Run:
    def __init__(
        self, recipe: Recipe, directory: Path, corpora: Corpora, text_directory: Path | None, device: str | None
    ) -> None:
        self._recipe, self._directory, self._corpora = recipe, directory, corpora
        self._text_directory, self._device = text_directory, device
        self._gold = GoldData(recipe, corpora)
        self.stage_records: dict[str, dict[str, Any]] = {}

    def train_new_model(self, config: ModelConfig) -> MetaverbModel:
        model = initialize_model(config)
        check_bert_architecture(model.encoder, config.encoder, "the export needs")
        dataset = self._label_text(model.tokenizer) if self._recipe.teachers else None
        prepare_for_device(model, self._device)

        def create_setup() -> TrainingSetup[Any]:
            if dataset:
                return create_distillation_setup(model, dataset, config)
            return create_gold_setup(model, self._gold.load_examples(self._recipe.train), config)

        self.stage_records["model"] = self._run_stage("model", model, config, create_setup)
        return model

    def fine_tune_model(self, model: MetaverbModel, config: FineTuningConfig) -> None:
        prepare_for_device(model, self._device)
        examples = self._gold.load_examples(config.train or self._recipe.train)
        examples += self._gold.iter_unlabelled_examples(config.texts)
        create_setup = create_fine_tuning_setup(model, examples, config)
        self.stage_records["fine-tuning"] = self._run_stage("fine-tuning", model, config, create_setup)

    def _label_text(self, student_tokenizer: SubwordTokenizer) -> Dataset:
        text_path, label_directory = self._directory / "text.npz", self._directory / "labels"
        recipe, config = self._recipe, self._recipe.distillation
        dataset = Dataset.load(text_path) if text_path.exists() else None
        if not dataset or read_labelled_window_count(label_directory) < len(dataset.lengths):
            teachers = [initialize_model(teacher) for teacher in recipe.teachers]
            # The text is read before any training, so that an error in it costs no time.
            if not dataset:
                texts = open_texts(config.texts, self._corpora, self._text_directory)
                tokenizers = {each.json: each for each in (student_tokenizer, *(each.tokenizer for each in teachers))}
                examples, held_out_filter = self._gold.load_examples(recipe.train), self._gold.held_out_filter
                dataset = create_text_dataset(examples, texts, held_out_filter, list(tokenizers.values()), config)
                dataset.save(text_path)
            for number, (teacher, teacher_config) in enumerate(zip(teachers, recipe.teachers, strict=True), 1):
                self._train_teacher(f"teacher-{number}", teacher, teacher_config)
            logger.info("labelling: %s words", f"{len(dataset.word_ids):,}")
            label_dataset(dataset, teachers, config, label_directory)
        return load_labels(dataset, label_directory)

    def _train_teacher(self, name: str, teacher: MetaverbModel, config: TeacherConfig) -> None:
        def create_setup() -> TrainingSetup[Any]:
            examples = self._gold.load_examples(self._recipe.train, config.auxiliary_rate_factor)
            return create_gold_setup(teacher, examples, config)

        prepare_for_device(teacher, self._device)
        self._run_stage(name, teacher, config, create_setup)
        logger.info("%s: dev F1 %s", name, format_scores(self._evaluate_model(teacher)))

    def _run_stage(
        self,
        name: str,
        model: MetaverbModel,
        arguments: TrainingArguments,
        create_setup: Callable[[], TrainingSetup[Any]],
    ) -> dict[str, Any]:
        logger.info("%s: on %s", name, model.device)
        evaluate = partial(self._evaluate_model, model) if arguments.load_best_epoch else None
        state = train_model(model, create_setup, self._directory / f"{name}.pt", evaluate)
        best_epoch = {"best_epoch": state.best_epoch_index + 1, "epochs": state.history} if evaluate else {}
        return {"steps": state.step, "minutes": round(state.seconds / 60), **best_epoch}

    def _evaluate_model(self, model: MetaverbModel) -> Scores:
        """Score the float `model` at thresholds of 0.5. The first score is VUA Verb."""
        return DevSetEvaluator(self._corpora, model.tokenizer, TorchBackend(model)).compute_scores(DecoderConfig())
