import pytest
from support import ROOT

from metaverb.errors import MetaverbError
from metaverb.training.recipe import read_recipe

RECIPES = ROOT / "recipes"


@pytest.fixture
def read_with_override(tmp_path):
    def read_with_override(text):
        (tmp_path / "override.toml").write_text(text)
        return read_recipe(RECIPES / "fast.toml", tmp_path / "override.toml")

    return read_with_override


def test_read_recipe_applies_extends_and_overrides_in_order():
    fast, accurate = (read_recipe(RECIPES / f"{name}.toml") for name in ("fast", "accurate"))
    assert (accurate.teachers, accurate.model.encoder.model_name) == (fast.teachers, fast.model.encoder.model_name)
    assert (len(fast.model.encoder.layer_indices), len(accurate.model.encoder.layer_indices)) == (4, 6)
    small = read_recipe(RECIPES / "accurate.toml", RECIPES / "overrides/small.toml")
    assert (len(small.teachers), small.model.encoder.layer_indices, small.train) == (1, [0, 1], fast.train)


def test_read_recipe_removes_a_table_that_is_false(read_with_override):
    assert "semcor/train" not in read_with_override('[train]\n"semcor/train" = false').train


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("name = ", "not valid TOML"),
        ('kind = "other"', "unknown kind 'other'"),
        ("[model]\nbatch_pieces = 1\nepochs = 0", "model.batch_pieces: unknown key"),
        ("[model]\nlearning_rate = nan", "model.learning_rate"),
        ('[train]\n"vua/test" = {}', "vua/test is held out"),
        ('[fine_tuning.train]\n"vua/dev" = {}', "vua/dev is held out"),
        ('[train]\n"ewt-trees/train" = false', "trains the tagger"),
        ("model = false", "table or init_from"),
        ('init_from = "fast"\nfine_tuning = false', "needs a .fine_tuning. table"),
        ("teachers = []", "needs teachers"),
        ("[model.encoder]\nlora_rank = 4", "cannot be exported"),
    ],
)
def test_read_recipe_rejects_invalid_keys(read_with_override, override, message):
    with pytest.raises(MetaverbError, match=f"override.toml: .*{message}"):
        read_with_override(override)
