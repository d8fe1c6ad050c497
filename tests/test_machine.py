"""What the machine allows, and what it does to files: quotas, caches and renames."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from snakeleague.jit import cache, kernel
from snakeleague.system import files
from snakeleague.workers import threads

V1 = "4:cpuset:/\n3:cpu,cpuacct:/docker/1a2b\n0::/\n"


@pytest.mark.parametrize(
    ("groups", "limits", "cores"),
    [
        ("0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "50000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 64),
        ("0::/\n", {"cpu.max": "9900000 100000\n"}, 64),
        ("0::/a/b\n", {"a/b/cpu.max": "800000 100000\n", "a/cpu.max": "150000 50000\n"}, 3),
        (V1, {"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
        (V1, {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
        (None, {}, 64),
    ],
)
def test_cores_keep_within_a_containers_quota(groups, limits, cores, tmp_path, monkeypatch):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in limits.items()}
    for name, text in (texts | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(threads, "_ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert threads.cores() == cores


def double(x):
    return 2 * x


def is_compiled_anew(value=21):
    compiled = kernel(double)
    assert compiled(value) == 2 * value
    return not compiled.stats.cache_hits


def zero_the_middle(data):
    return data[: len(data) // 4] + bytes(500) + data[len(data) // 4 + 500 :]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-40], zero_the_middle])
def test_a_damaged_kernel_is_rebuilt(damage, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    assert is_compiled_anew()
    (file,) = tmp_path.rglob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert [is_compiled_anew(), is_compiled_anew()] == [True, False]


def test_code_for_other_types_is_never_run(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    assert is_compiled_anew(1)
    (for_ints,) = tmp_path.glob("*.kernel")
    assert is_compiled_anew(0.25)
    (for_floats,) = set(tmp_path.glob("*.kernel")) - {for_ints}
    for_floats.write_bytes(for_ints.read_bytes())
    assert [is_compiled_anew(0.25), is_compiled_anew(0.25)] == [True, False]


def test_kernels_run_without_a_folder_to_keep_them(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "file" / "cache")
    assert [is_compiled_anew(), is_compiled_anew()] == [True, True]


def test_a_cut_gradient_step_is_compiled_again(tmp_path):
    script = """
import jax, pathlib
for _ in range(2):
    for entry in pathlib.Path("jax").glob("*-cache"):
        entry.write_bytes(entry.read_bytes()[:50])
    jax.clear_caches()
    assert jax.jit(lambda x: 2 * x)(21) == 42
"""
    start = "import snakeleague.system.caches as c; c.keep_gradient_steps()"
    env = {k: v for k, v in os.environ.items() if k != "JAX_COMPILATION_CACHE_DIR"}
    done = subprocess.run(
        [sys.executable, "-c", start + script],
        cwd=tmp_path,
        env=env | {"SNAKELEAGUE_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert any(tmp_path.glob("jax/*-cache"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot open a folder")
@pytest.mark.parametrize("can", [True, False])
def test_the_folder_is_synced_after_the_rename(can, tmp_path, monkeypatch):
    synced = []

    def fsync(descriptor):
        folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        synced.append((folder, (tmp_path / "a").exists()))
        if folder and not can:
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    files.write_whole(tmp_path / "a", b"new")
    assert synced == [(False, False), (True, True)]


def test_on_windows_a_reader_is_awaited(tmp_path, monkeypatch):
    path, replace, pauses = tmp_path / "a", Path.replace, []

    def held(self, target):
        if len(pauses) < 13:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(self, target)

    path.write_bytes(b"old")
    monkeypatch.setattr(files, "_WINDOWS", True)
    monkeypatch.setattr(files.time, "sleep", pauses.append)
    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(PermissionError):
        files.write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
    files.write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]


@pytest.mark.parametrize(("quota", "stall"), [("25000", 75), ("150000", 0), ("max", 0)])
def test_only_a_quota_under_one_core_stalls(quota, stall, tmp_path, monkeypatch):
    for name, text in ("proc/self/cgroup", "0::/"), ("sys/fs/cgroup/cpu.max", f"{quota} 100000"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(threads, "_ROOT", tmp_path)
    assert threads.stall_ms() == stall
