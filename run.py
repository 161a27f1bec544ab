"""Set up .venv if need be, then run neuralplay.

python3 run.py [ARGUMENTS]   the app, with the arguments of the `neuralplay` command
python3 run.py test          lint, types, import contracts and tests
python3 run.py bench         the benchmarks
python3 run.py translations  update and compile resources/locale
python3 run.py screenshots   remake the pictures in docs/images
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
QT_PACKAGES = """libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0
libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-render-util0 libxcb-shape0
fonts-dejavu-core"""
TOOLS = {"bench": "tests.benchmarks", "translations": "tools.translations", "screenshots": "tools.screenshots"}
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def call(*command: str, cwd: Path | None = ROOT) -> None:
    """Run a command, and leave with its status if it fails."""
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


def install_system_packages(wanted: list[str]) -> None:
    """On Debian and Ubuntu, install what is missing, or say how to."""
    if not shutil.which("apt-get"):
        return
    # A renamed package, such as libglib2.0-0t64, lists its old name under Provides.
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.check_output(query, text=True).replace(",", " ").splitlines()
    present = {word for line in lines if line.startswith("installed") for word in line.split()}
    if missing := [package for package in wanted if package not in present]:
        if os.geteuid() != 0:
            sys.exit(f"Some system libraries are missing. Run:\n  sudo apt-get install {' '.join(missing)}")
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing)


def install_project(extra: str) -> None:
    """Install into .venv, unless this pyproject.toml is installed there already."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed{extra}.toml"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv, which takes a minute or two.", file=sys.stderr)
    if not shutil.which("pip", path=BIN):
        call(sys.executable, "-m", "venv", str(VENV))
    call(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extra}")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    task = arguments[0] if arguments else ""
    install_system_packages(QT_PACKAGES.split() + (["xvfb", "xauth"] if task in ("bench", "screenshots") else []))
    install_project("[dev]" if task == "test" or task in TOOLS else "")
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24"] if shutil.which("xvfb-run") else []
    if task == "test":
        for tool, *options in [*CHECKS, ["pytest", *arguments[1:]]]:
            call(str(BIN / tool), *options)
    elif task in TOOLS:
        call(*screen * (task != "translations"), PYTHON, "-m", TOOLS[task], *arguments[1:])
    else:
        call(PYTHON, "-m", "neuralplay", *arguments, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
