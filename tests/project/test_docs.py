"""The docs' examples run, their links lead somewhere, and their lists are whole."""

import re
import shlex
from pathlib import Path

import pytest

from neuralplay.cli import main
from neuralplay.course import attempts, lessons
from neuralplay.course.scenes import scene_of
from neuralplay.experiment.edits.options import OPTIONS
from neuralplay.experiment.presets import examples
from tests.formats.samples import write_birds

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.S)
    assert found
    return found


@pytest.mark.filterwarnings("ignore:Text becomes one input")
def test_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in blocks("python.md", "python"):
        exec(code, {})
    assert (tmp_path / "iris.onnx").exists()


def test_command_line_examples(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    write_birds(tmp_path / "birds.csv")
    for line in "".join(blocks("command-line.md", "console")).splitlines():
        with pytest.raises(SystemExit) as exit_:
            main(shlex.split(line)[2:])
        assert exit_.value.code == 0, line


def test_the_lesson_example_can_be_solved():
    (text,) = blocks("lessons.md", "toml")
    scene = scene_of(text, 0)
    assert not scene.meets("1.2", attempts.evidence_of(scene.start.project.now))
    assert scene.meets("1.2", attempts.evidence_of(scene.solved("1.2").project.now))


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("lessons.md", [*lessons.OPTIONAL, *lessons.ALWAYS, *attempts.MEASURES, *attempts.FACTS]),
        ("command-line.md", [*examples(), *OPTIONS.keys() - {"seed"}]),
    ],
)
def test_every_name_is_listed(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[page].read_text("utf-8")] == []


def test_links():
    for path in PAGES.values():
        for target in re.findall(r"\]\(([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), (path.name, target)


def test_the_architecture_page_names_only_files_that_exist():
    sources = [
        path.as_posix() for folder in ("neuralplay", "tests", "resources") for path in (ROOT / folder).rglob("*")
    ]
    named = re.findall(r"`([\w/]+(?:\.py|/))`", PAGES["architecture.md"].read_text("utf-8"))
    unknown = {name for name in named if not any(f"/{name}" in f"{source}/" for source in sources)}
    assert len(named) > 30
    assert unknown == set()
