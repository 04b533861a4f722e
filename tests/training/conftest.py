"""Tiny encoders and tiny synthetic corpora, so that training runs in seconds and offline."""

from pathlib import Path

import pytest
import torch
import transformers
from support import ROOT, create_treebank

from metaverb.datasets.vua import GENRES
from metaverb.inference.tokenization import SubwordTokenizer
from metaverb.modeling.heads import HeadsConfig
from metaverb.modeling.model import MetaverbModel
from metaverb.modeling.pretrained import load_pretrained_encoder

BERT_DIRECTORY = ROOT / "tests/stored/models-3/encoder"
PHRASAL_TEMPLATE = (
    "{}/PRON/2/nsubj/* gave/VERB/0/root/1:VPC.full up/ADP/2/compound:prt/1 the/DET/5/det/* {}/NOUN/2/obj/*"
)
RECIPE_TEMPLATE = """
name = "tiny"
provenance_note = "A note on the bundled weights."
held_out_sets = ["parseme/test"]
quantization = "static"
particle_shift_rate = 1
[train]
"vua/train" = {{}}
"parseme/train" = {{ with_expression = 3 }}
"ewt-trees/train" = {{}}
[[teachers]]
encoder = {{ model_name = '{bert}', dropout = 0.1 }}
epochs = 2
learning_rate = 1e-3
max_tokens_per_batch = 24
[[teachers]]
encoder = {{ model_name = '{modernbert}', dropout = 0.1, license = "A teacher's licence" }}
learning_rate = 1e-3
layer_decay = 0.9
[distillation]
texts = ["state_union", "wikinews", "notes"]
[model]
encoder = {{ model_name = '{bert}', relu_intermediate_size = 16 }}
token_budget = 200
learning_rate = 1e-3
embedding_learning_rate = 1e-3
max_tokens_per_batch = 24
[fine_tuning]
texts = {{ state_union = 0.5 }}
max_tokens_per_batch = 24
train = {{ "parseme/train" = {{ with_expression = 3 }} }}
"""


@pytest.fixture(scope="session")
def tokenizer():
    return SubwordTokenizer((BERT_DIRECTORY / "tokenizer.json").read_text(encoding="utf-8"))


@pytest.fixture
def tiny_model():
    torch.manual_seed(0)
    return MetaverbModel(*load_pretrained_encoder(str(BERT_DIRECTORY)), HeadsConfig()).eval()


@pytest.fixture(scope="session")
def modernbert_directory(tmp_path_factory):
    """Its tokenizer splits words into letters, unlike the BERT encoder's."""
    directory = tmp_path_factory.mktemp("modernbert")
    letters = [prefix + letter for letter in "abcdefghijklmnopqrstuvwxyz" for prefix in ("", "##")]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    transformers.BertTokenizer({token: index for index, token in enumerate(tokens)}).save_pretrained(directory)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    token_ids = {"pad_token_id": 0, "cls_token_id": 2, "bos_token_id": 2, "sep_token_id": 3, "eos_token_id": 3}
    config = transformers.ModernBertConfig(vocab_size=len(tokens), **sizes, **token_ids)
    transformers.ModernBertModel(config).save_pretrained(directory)
    return directory


@pytest.fixture
def tiny_recipe_path(tmp_path, modernbert_directory, monkeypatch):
    """A recipe with every stage. METAVERB_DATA names its corpora, and its text directory is `text` beside it."""
    sentences = [("t", 1, "prices M_soared ."), ("t", 2, "we ran home ."), ("t", 3, "They  PLANTED it!")]
    sentences += [("a1f-fragment08", 1, "it M_fell ."), ("a1f-fragment08", 2, "he sat .")]
    verb_labels = "".join(f"{text}_{number}_2,{int('M_' in words)}\n" for text, number, words in sentences)
    files = {
        "data/vua/vuamc_corpus_train.csv": "txt_id,sentence_id,sentence_txt\n"
        + "".join("{},{},{}\n".format(*row) for row in sentences),
        "data/vua/verb_tokens_train_gold_labels.csv": verb_labels,
        "data/vua/all_pos_tokens_train_gold_labels.csv": verb_labels,
        **{f"data/vua-units/{name}.csv": "File_ID,Sentence_ID,Original_Word,POS,Metaphor,xml:id\n" for name in GENRES},
        "data/parseme-1.1/train.cupt": create_treebank(
            ("web-1", PHRASAL_TEMPLATE.format("we", "idea")), ("7", PHRASAL_TEMPLATE.format("he", "plan"))
        ),
        "data/parseme-1.1/test.cupt": create_treebank(
            ("web-2", "they/PRON/2/nsubj/* planted/VERB/0/root/* it/PRON/2/obj/*")
        ),
        "data/ud-ewt/en_ewt-ud-train.conllu": create_treebank(("web-3", "they/PRON/2/nsubj ran/VERB/0/root")),
        "data/ud-ewt/en_ewt-ud-dev.conllu": create_treebank(("web-4", "she/PRON/2/nsubj fell/VERB/0/root")),
        "data/nltk_data/corpora/state_union/a.txt": "She gave it up. They planted it. We sat and ran.",
        "text/wikinews.txt": "Prices soared and they ran. We gave up.\n",
        "text/notes.txt": "They gave the idea up. We gave up.\n",
        "recipe.toml": RECIPE_TEMPLATE.format(bert=BERT_DIRECTORY, modernbert=modernbert_directory),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setenv("METAVERB_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("NLTK_DATA", raising=False)
    return tmp_path / "recipe.toml"


@pytest.fixture
def train_recipe(run_cli, tiny_recipe_path):
    """Run the tiny recipe, with an override given as TOML text."""

    def train_recipe(output_directory, override=""):
        Path("override.toml").write_text(override)
        return run_cli("train", tiny_recipe_path, "override.toml", "--text", "text", "-o", output_directory)

    return train_recipe
