import json
import os
import pickle
import subprocess
import sys

import llvmlite.binding
import numpy as np
import pytest
import safetensors.numpy

from boards import DATA, request
from snakeleague import Player, SnakeleagueError
from snakeleague.battlesnake.engine.settings import Settings
from snakeleague.games import Encoding
from snakeleague.model import Network, Shape, load_network, save_network
from snakeleague.model.checkpoint import write_arrays
from snakeleague.training.learn.forward import forward

ENCODING = Encoding("test", (3, 5, 6), 4, 0.01)
SHAPES = [
    Shape(),
    Shape(hidden=()),
    Shape(hidden=(70, 9, 130)),
    Shape(kind="cnn", channels=4, blocks=2, hidden=(16,)),
]


def random_network(shape):
    rng = np.random.default_rng(0)
    weights = Network.untrained(shape, ENCODING, {}, rng).weights
    noisy = {k: w + rng.normal(0, 0.1, w.shape).astype(np.float32) for k, w in weights.items()}
    return Network(shape, ENCODING, {"name": "test"}, noisy)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_saved_network_computes_without_jax_what_it_was_trained_to(shape, tmp_path):
    network = random_network(shape)
    rng = np.random.default_rng(1)
    features = (rng.integers(-100, 100, (150, 90)) * (rng.random((150, 90)) < 0.3)).astype(np.int8)
    save_network(network, tmp_path / "n.safetensors")
    loaded, outputs = load_network(tmp_path / "n.safetensors"), np.empty((150, 5), np.float32)
    loaded.forward(features, outputs)
    np.testing.assert_allclose(
        outputs, forward(network.weights, shape, ENCODING, network.trunk, features), atol=1e-4
    )
    assert (loaded.shape, loaded.encoding, loaded.game) == (shape, ENCODING, {"name": "test"})


def test_weights_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        random_network(Shape()).weights["head.bias"][0] = 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: data.replace(rb"hidden\":[128,64]", rb"hidden\":[128,65]"), "do not fit"),
        (lambda data: pickle.dumps({"weights": 1}), "not a checkpoint"),
        (lambda data: safetensors.numpy.save({"x": np.ones(1)}), "not a snakeleague checkpoint"),
    ],
)
def test_a_damaged_checkpoint_is_named(tmp_path, damage, cause):
    path = tmp_path / "n.safetensors"
    save_network(random_network(Shape()), path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SnakeleagueError, match=f"n.safetensors.*{cause}"):
        load_network(path)


def test_a_checkpoint_from_a_later_release_asks_for_an_upgrade(tmp_path):
    write_arrays(tmp_path / "n", "checkpoint", 99, {}, {})
    with pytest.raises(SnakeleagueError, match=r"version 99.*upgrade"):
        load_network(tmp_path / "n")


@pytest.mark.parametrize("name", ["mlp", "cnn"])
def test_checkpoints_of_format_1_still_compute_the_same(name):
    path = DATA / "checkpoints-1" / f"{name}.safetensors"
    network = load_network(path)
    features = (np.arange(np.prod(network.encoding.shape)) % 5 * 8).astype(np.int8)[None]
    outputs = np.empty((1, network.encoding.actions + 1), np.float32)
    network.forward(features, outputs)
    expected = json.loads((path.parent / "outputs.json").read_text())[name]
    np.testing.assert_allclose(outputs[0], expected, atol=1e-5)
    assert Player(path).move(request([[(0, 6), (0, 5), (0, 4)]], size=(7, 7))) == "right"


def test_a_checkpoint_of_format_2_still_computes_the_same():
    network = load_network(DATA / "run-2/model-final.safetensors")
    outputs = np.empty((1, 9), np.float32)
    network.forward((np.arange(602) % 5 * 8).astype(np.int8)[None], outputs)
    np.testing.assert_allclose(outputs[0, [0, 3, 7]], [-0.016746, 0.007578, -0.009907], atol=1e-5)
    assert network.gamma == 0.997


def test_a_checkpoint_of_format_3_still_computes_the_same():
    network = load_network(DATA / "checkpoint-3.safetensors")
    outputs = network.outputs((np.arange(343) % 5 * 8).astype(np.int8)[None])
    np.testing.assert_allclose(outputs[0, [0, 3, 7]], [-0.009099, 0.002063, 0.003824], atol=1e-5)
    assert Settings.of_checkpoint(network.game).rewards.draw == "mean"


QUANTISED = """
import numpy as np
from snakeleague.model.quantised import QuantisedStack

rng = np.random.default_rng(0)
sizes = [(77, 130), (130, 20), (20, 9)]
layers = [(rng.normal(0, n**-0.5, (n, m)), rng.normal(0, 0.3, m)) for n, m in sizes]
features = (rng.integers(-127, 128, (30, 77)) * (rng.random((30, 77)) < 0.4)).astype("i1")
stack = QuantisedStack.pack(layers, 1 / 32)
found = np.array([stack.outputs(row)[:9] for row in features])
print(found.tobytes().hex())
"""


def test_a_quantised_network_is_close_to_its_floats_and_the_same_on_any_processor(capsys):
    exec(QUANTISED, scope := {})
    x = scope["features"] / 32
    for index, (weight, bias) in enumerate(scope["layers"]):
        x = (x.clip(0) if index else x) @ weight + bias
    assert abs(scope["found"] - x).max() < 0.05 * x.std()
    here, host = capsys.readouterr().out, llvmlite.binding.get_host_cpu_features()
    for features in ["", *(f"+{name}" for name in ("avx2", "avxvnni") if host.get(name))]:
        env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
        command = [sys.executable, "-c", QUANTISED]
        assert subprocess.check_output(command, env=env, text=True) == here, features
