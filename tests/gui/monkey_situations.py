"""Situations for the monkey to begin from, which clicks alone would seldom reach. Each returns what it chose."""

from neuralplay.course.lessons import course, lesson_from
from neuralplay.errors import InputError
from neuralplay.experiment.edits.options import with_options
from neuralplay.experiment.presets import examples
from tests.course.made_up_class import write_class

SPLIT_DATA = ["circle", "moons", "wave", "iris", "pinwheel"]
DEEP_OPTIONS = {
    "validation": ["0", "1", "20", "90"],
    "train_rows": ["1", "3", "40", "all"],
    "hidden": ["3", "4-4", "2-1-3"],
    "dropout": ["0", "0.5", "0.9"],
    "batch_norm": ["on", "off"],
    "optimizer": ["sgd", "momentum", "adagrad", "rmsprop", "adam"],
    "schedule": ["constant", "halve:1", "cosine:5"],
    "batch": ["1", "2", "10", "all"],
    "start": ["xavier", "normal:0.01", "normal:100"],
    "stop": ["never", "validation:1", "validation:5"],
}
PICTURE_DATA = ["digits", "digits", "digits", "mnist"]
PICTURE_OPTIONS = DEEP_OPTIONS | {
    "train_rows": ["1", "40", "300"],
    "hidden": ["c1x1", "c3x3p", "c2x2sp-c3x3-5", "c4x7s-c2x4sp-3-3", "6"],
    "shift": ["0", "0", "2"],
}
CLASS_SIZE = 5


def deep_network(window, random, _folder):
    return _training(window, random, SPLIT_DATA, DEEP_OPTIONS)


def picture_network(window, random, _folder):
    return _training(window, random, PICTURE_DATA, PICTURE_OPTIONS)


def lesson_step(window, random, _folder):
    lesson = random.choice(list(course()))
    step = random.randrange(len(lesson_from(lesson).steps))
    window.controller.rehearse(lesson, step)
    return f"{lesson}, step {step}"


def homework(window, _random, folder):
    own, _handed_in = _class_in(folder)
    window.opener.open(own)
    return "homework"


def lesson_editor(window, _random, _folder):
    window.teaching.add_step()
    return "lesson editor"


def marking(window, _random, folder):
    window.teaching.mark(_class_in(folder))
    return "marking"


SITUATIONS = [deep_network, picture_network, lesson_step, lesson_step, homework, lesson_editor, marking]


def _training(window, random, data, choices):
    name = random.choice(data)
    options = {option: random.choice(values) for option, values in choices.items()}
    try:
        window.session.open(with_options(examples()[name].project(), options))
    except InputError as error:
        return f"refused: {error}"
    window.session.play()
    return f"{name} {options}"


def _class_in(folder):
    """The teacher's homework, and the folder of work that was handed in."""
    if not (folder / "handed-in").exists():
        write_class(folder, CLASS_SIZE)
    return [folder / "week-3.toml", folder / "handed-in"]
