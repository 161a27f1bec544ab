"""Set up a Python environment if need be, then run neuralplay.

python3 run.py [ARGUMENTS]   the app, with the arguments of the `neuralplay` command
python3 run.py test          lint, types, import contracts and tests
python3 run.py test-long     the test that trains for a minute
python3 run.py test-torch    the tests that need PyTorch, which this installs
python3 run.py bundle        build dist/neuralplay-VERSION-SYSTEM, which needs no Python
python3 run.py test-bundle   the tests of that bundle
python3 run.py wine STAGE    on Linux, try the Windows build: setup, test, bundle or drive
python3 run.py bench         the benchmarks
python3 run.py translations  update and compile resources/locale
python3 run.py screenshots   remake the pictures in docs/images

On Windows, write py for python3.
This file keeps to old syntax, so that an old Python gets as far as the message that it is too old.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("neuralplay needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")
if __name__ == "__main__" and not sys.flags.safe_path:
    del sys.path[0]  # or a stray random.py beside this file would be taken for Python's own

import os
import shutil
import signal
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# iCloud hides from Python what is in a folder whose name begins with a dot. It leaves a .nosync folder alone.
VENV = ROOT / ("venv.nosync" if sys.platform == "darwin" else ".venv")
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
# -P keeps the current folder's files from being imported. Tools run as modules, since their scripts record a path.
RUN_MODULE = [PYTHON, "-P", "-m"]
RUN_CODE = [PYTHON, "-P", "-c"]
QT_PACKAGES = """libegl1 libgl1 libxkbcommon0 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0
libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-render-util0 libxcb-shape0"""
DESKTOP_PACKAGES = "xvfb xauth openbox xdotool"
SYSTEM_PACKAGES = {
    "bench": "xvfb xauth",
    "screenshots": "xvfb xauth",
    "bundle": "binutils",
    "test-bundle": DESKTOP_PACKAGES + " weston",
    "wine": DESKTOP_PACKAGES + " wine wine64 gcc-mingw-w64-x86-64-win32",
}
TOOLS = {
    "bench": "tests.benchmarks",
    "translations": "tools.translations",
    "screenshots": "tools.screenshots",
    "bundle": "tools.bundle",
    "wine": "tools.wine",
}
EXTRAS = {
    **dict.fromkeys([*TOOLS, "test", "test-long", "test-bundle"], "[dev]"),
    "test-torch": "[dev,torch]",
    "bench": "[dev,torch]",
    "bundle": "[bundle]",
}
TOOLS_WITH_A_WINDOW = ("bench", "screenshots")
CHECKS = [
    [*RUN_MODULE, "ruff", "check"],
    [*RUN_MODULE, "ruff", "format", "--check"],
    [*RUN_MODULE, "mypy"],
    [*RUN_CODE, "from importlinter.cli import lint_imports_command; lint_imports_command()"],
]


def call(*command: str, cwd: "Path | None" = ROOT) -> None:
    """Run a command, and leave with its status if it fails. Ctrl-C is the command's to answer."""
    handler = signal.signal(signal.SIGINT, lambda _signal, _frame: None)
    status = subprocess.call(command, cwd=cwd)
    signal.signal(signal.SIGINT, handler)
    if status:
        sys.exit(status)


def hand_over(*command: str) -> None:
    """Let a command take the place of this process, so that every signal reaches it. Windows cannot do that."""
    if os.name == "nt":
        call(*command, cwd=None)
    else:
        os.execv(command[0], command)


def install_system_packages(wanted: "list[str]") -> None:
    """On Debian and Ubuntu, install what is missing, or say how to."""
    if not shutil.which("apt-get"):
        return
    # A renamed package, such as libglib2.0-0t64, lists its old name under Provides.
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.check_output(query, text=True).replace(",", " ").splitlines()
    present = {word for line in lines if line.startswith("installed") for word in line.split()}
    missing = [package for package in wanted if package not in present]
    if not missing:
        return
    if os.geteuid() != 0:
        sys.exit("Some system libraries are missing. Run:\n  sudo apt-get install " + " ".join(missing))
    call("apt-get", "update", "-qq")
    call("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing)


def succeeds(*command: str) -> bool:
    try:
        return subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def install_project(extra: str) -> None:
    """Install into the environment, unless this pyproject.toml, in this folder, is installed there already."""
    wanted = bytes(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / ("installed" + extra + ".txt")
    find_project = "import importlib.util; importlib.util.find_spec('neuralplay').name"
    if stamp.exists() and stamp.read_bytes() == wanted and succeeds(*RUN_CODE, find_project):
        return
    sys.stderr.write("Installing into " + VENV.name + ", which takes a minute or two.\n")
    # This fails in an environment that is half made or has lost its Python, and before 3.11, which has no -P.
    if not succeeds(*RUN_MODULE, "pip", "--version"):
        call(os.path.realpath(sys.executable), "-P", "-m", "venv", "--clear", str(VENV))
    call(*RUN_MODULE, "pip", "install", "--quiet", "--editable", "." + extra)
    stamp.write_bytes(wanted)


def run_tool(task: str, arguments: "list[str]") -> None:
    command = [PYTHON, "-m", TOOLS[task], *arguments]
    if task in TOOLS_WITH_A_WINDOW and shutil.which("xvfb-run"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", *command]
    call(*command)


def main(arguments: "list[str]") -> None:
    task = arguments[0] if arguments else ""
    install_system_packages(QT_PACKAGES.split() + SYSTEM_PACKAGES.get(task, "").split())
    install_project(EXTRAS.get(task, ""))
    if task == "test":
        for check in CHECKS:
            call(*check)
        call(*RUN_MODULE, "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])
    elif task == "test-torch":
        call(*RUN_MODULE, "pytest", "-m", "torch", *arguments[1:])
    elif task == "test-long":
        call(*RUN_MODULE, "pytest", "-m", "long", *arguments[1:])
    elif task == "test-bundle":
        call(*RUN_MODULE, "pytest", "-m", "bundle", "tests/bundle", *arguments[1:])
    elif task in TOOLS:
        run_tool(task, arguments[1:])
    else:
        hand_over(*RUN_MODULE, "neuralplay", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
