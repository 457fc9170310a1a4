"""Check that textmine and its extras install from wheels alone, on each Python and system that it supports.

Nothing is installed: uv resolves the dependencies for each in turn. It also resolves their lowest allowed versions.
"""

import os
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = ("x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-pc-windows-msvc")
OLDEST_MACOS = {"MACOSX_DEPLOYMENT_TARGET": "14.0"}  # as onnxruntime's wheels ask


def resolves(python: str, system: str, *settings: str) -> bool:
    extras = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["optional-dependencies"].keys() - {"test"}
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--only-binary=:all:", *settings]
    command += ["--no-python-downloads", "--quiet"]
    command += [f"--python-version={python}", f"--python-platform={system}", *(f"--extra={name}" for name in extras)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | OLDEST_MACOS)
    print("Python", python, system, *settings, f"fails:\n{done.stderr}" if done.returncode else "resolves")
    return not done.returncode


if __name__ == "__main__":
    outcomes = [resolves(python, system) for python, system in product(PYTHONS, SYSTEMS)]
    outcomes.append(resolves(PYTHONS[0], SYSTEMS[0], "--resolution=lowest-direct"))
    sys.exit(not all(outcomes))
