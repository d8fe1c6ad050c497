"""The packed folder runs here on this machine's kernels. benchmarks/pack.py builds it for real."""

import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import requests
from packaging.requirements import Requirement

from boards import DATA, request
from snakeleague import SnakeleagueError
from snakeleague.jit.cache import cache_folder
from snakeleague.server.service import Service
from snakeleague.system import plugins

MODEL = DATA / "checkpoints-1/mlp.safetensors"


def install(name, folder):
    """Link a distribution of this environment, and those that it needs, into a folder."""
    found = metadata.distribution(name)
    for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
        if not (folder / top).exists():
            (folder / top).symlink_to(found.locate_file(top))
    for needed in map(Requirement, found.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            install(needed.name, folder)


@pytest.mark.parametrize("model", ["champion", DATA / "run-2"])
def test_the_folder_serves_with_its_requirements_alone(command, tmp_path, model):
    app, libraries, author = tmp_path / "app", tmp_path / "libraries", "o'brien\"\n{x}"
    command("pack", model, "--out", app, "--simulations=8", "--author", author)
    assert (model == "champion") == any(app.rglob("duel.safetensors"))
    assert not any((app / "snakeleague" / part).exists() for part in ("learn", "views", "cli"))
    libraries.mkdir()
    for line in (app / "requirements.txt").read_text().split():
        install(Requirement(line).name, libraries)
    env = os.environ | {"PYTHONPATH": str(libraries), "SNAKELEAGUE_CACHE": str(tmp_path)}
    options = {"cwd": app, "env": env | {"HOST": "127.0.0.1", "PORT": "0"}, "text": True}
    asking = "from snakeleague.jit.cache import cache_folder; print(cache_folder(), end='')"
    kernels = subprocess.check_output([sys.executable, "-S", "-c", asking], **options)
    cache_folder().mkdir(parents=True, exist_ok=True)
    Path(kernels).symlink_to(cache_folder())
    program = [sys.executable, "-S", "packed.py"]
    with subprocess.Popen(program, stdout=subprocess.PIPE, **options) as server:
        try:
            url = f"http://127.0.0.1:{server.stdout.readline().split()[-1]}"
            assert requests.get(url).json()["author"] == author
            body = request([[(0, 0), (0, 1), (0, 2)], [(5, 5), (5, 4), (5, 3)]])
            assert requests.post(f"{url}/move", json=body).json() == {"move": "right"}
        finally:
            server.terminate()


def test_the_users_code_and_options_go_with_the_model(command, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    monkeypatch.setattr(plugins, "_loaded", {})
    plugin = "examples.encoder:Window"
    command("pack", f"me={MODEL},think-ms=5", "--out", tmp_path, "--plugin", plugin, "--cpu=arm64")
    program = (tmp_path / "packed.py").read_text()
    assert (f"use({plugin!r})" in program, "'model.safetensors,think-ms=5'" in program) == (1, 1)
    assert (tmp_path / "model.safetensors").read_bytes() == MODEL.read_bytes()
    assert [path.name for path in (tmp_path / "examples").iterdir()] == ["encoder.py"]
    assert re.match(r"FROM --platform=linux/arm64 ", (tmp_path / "Dockerfile").read_text())


def test_what_cannot_be_packed_is_refused_and_no_file_is_lost(command, tmp_path):
    (snake := tmp_path / "main.py").write_text("def move(body): return 'up'")
    for arguments, message in (
        (["--out", tmp_path], "is not empty"),
        ([snake, "--out", tmp_path / "app"], "deploy it as it is"),
        (["nowhere", "--out", tmp_path / "app"], "not a player"),
        (["--color=red", "--out", tmp_path / "app"], "--color"),
    ):
        with pytest.raises(SnakeleagueError, match=message):
            command("pack", *arguments)
    assert list(tmp_path.iterdir()) == [snake]
    command("pack", "--out", tmp_path, "--force")
    assert (snake.exists(), (tmp_path / "Dockerfile").exists()) == (True, True)


def test_a_level_goes_with_its_own_weights(command, tmp_path):
    command("pack", "level-8", "--out", tmp_path)
    assert [path.parent.name for path in tmp_path.rglob("*.safetensors")] == ["levels"] * 2


def test_a_cpu_below_the_baseline_is_named(monkeypatch):
    monkeypatch.setenv("NUMBA_CPU_FEATURES", "-other,+unheard-of")
    with pytest.raises(SnakeleagueError, match="compiled for unheard-of, which this CPU lacks"):
        Service("random").app()
