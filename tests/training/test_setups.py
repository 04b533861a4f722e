import pytest

from metaverb.training.examples import Example, create_example
from metaverb.training.recipe import FineTuningConfig
from metaverb.training.setups import create_fine_tuning_setup


@pytest.mark.parametrize("retain_expressions", [True, False])
def test_fine_tuning_setup_retains_expressions_only_on_request(tiny_model, retain_expressions):
    examples = [create_example(["we", "gave", "up"], 0), Example(["ran"])]
    create_setup = create_fine_tuning_setup(
        tiny_model, examples, FineTuningConfig(retain_expressions=retain_expressions)
    )
    biases = {name: tiny_model.heads.projections[name].bias for name in ("metaphor", "presence")}
    for bias in biases.values():
        bias.data += 3
    setup = create_setup()
    setup.compute_loss(setup.epochs[0][0]).backward()
    assert {name: bool(bias.grad.any()) for name, bias in biases.items()} == {
        "metaphor": True,
        "presence": retain_expressions,
    }
