"""What turns a lesson into homework: the students' copy, and data of each student's own."""

from hashlib import sha256
from pathlib import Path

from msgspec import structs

from neuralplay.course.lessons import Lesson, lesson_from, read_lesson
from neuralplay.errors import InputError
from neuralplay.experiment.edits.weights import SEED_COUNT
from neuralplay.experiment.presets import Setup
from neuralplay.text.names import text_key
from neuralplay.text.translation import _


def handout_of(lesson: Lesson) -> Lesson:
    """The students' copy, which has no answer, reply or solution in it."""
    steps = []
    for step in lesson.steps:
        goals = tuple(goal.without_answers() for goal in step.goals)
        steps.append(structs.replace(step, goals=goals))
    return structs.replace(lesson, steps=tuple(steps), handout=True)


def drawn_for(student: str, setup: Setup) -> Setup:
    """The set-up with the data's seed moved by a name, whatever its capitals and spacing. No name moves it by 0."""
    if not student:
        return setup
    digest = sha256(text_key(student).encode()).digest()
    seed = (setup.data.seed + int.from_bytes(digest)) % SEED_COUNT
    return structs.replace(setup, data=setup.data.but(seed=seed))


def read_teachers_copy(source: str) -> str:
    """As `read_lesson`, for editing or marking, which need the answers."""
    lesson_id = read_lesson(source)
    if lesson_from(lesson_id).handout:
        message = _("“{name}” is a hand-out, which has no answers. Use your own copy of the lesson.")
        raise InputError(message.format(name=Path(source).name))
    return lesson_id
