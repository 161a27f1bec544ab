"""The lesson card: a step's words, its goals, and the way on."""

import re
from functools import partial
from html import escape
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from neuralplay.course.lessons import course, next_lesson
from neuralplay.course.scenes import Scene, scene_of
from neuralplay.experiment.coursework import Coursework
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.panels.lesson.goal_row import GoalRow
from neuralplay.gui.panels.lesson.illustrations import Illustration, illustration
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import give_key, push
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Readout, label
from neuralplay.text.translation import _

MOST_DOTS = 8  # a lesson with more steps shows only its place, in numbers
WIDEST_PAGE = 720  # longer lines are hard to read
NEXT_KEYS = "Ctrl+G"


class LessonPanel(Panel):
    name = "lesson"

    def __init__(self, session: Session, controller: LessonController) -> None:
        super().__init__(session, _("Lesson"))
        self._controller = controller
        self.place = Readout(color=theme.colors.muted, align=RIGHT)
        row(self.place, parent=self.header)
        self._area = scrolling(column())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.previous = push(
            _("Previous"), _("Go back a step. Your work on each step is kept."), lambda: controller.turn(-1)
        )
        self.free_play = push(
            _("Free play"), _("Leave the lesson for the whole playground. Your progress is kept."), controller.leave
        )
        self.next = push(_("Next"), _("Go on. You can skip a step, and come back to it."), lambda: controller.turn(1))
        give_key(self.next, NEXT_KEYS)
        column(self._area, row(self.previous, self.free_play, None, self.next, spacing=4), parent=self)
        self.rows: list[GoalRow] = []
        self.picture: Illustration | None = None

    def wanted(self, frame: Frame) -> bool:
        return frame.project.work is not None

    def display(self, frame: Frame) -> None:
        work = frame.project.work
        if work is None:
            return
        scene = scene_of(work.lesson, work.step)
        is_new_scene = self.changed("scene", scene)
        if is_new_scene:
            self._build(scene, work.lesson)
        if self.picture:
            self.picture.display(frame)
        answers = {number: evidence.answer for number, evidence in work.evidence.items()}
        if self.changed("goals", scene, answers, frame.lesson.met):
            self.place.setText(_progress(scene, work, frame.lesson.met))
            self._display_goals(frame.lesson.met, answers, is_new_scene)

    def _display_goals(self, met: frozenset[str], answers: dict[str, str], is_new_scene: bool) -> None:
        unmet = [goal_row for goal_row in self.rows if goal_row.number not in met]
        all_met = not unmet
        upcoming = unmet[0] if unmet else None
        for goal_row in self.rows:
            answer = answers.get(goal_row.number, "")
            goal_row.display(goal_row.number in met, goal_row is upcoming, answer, all_met)
        self.next.setProperty("primary", all_met)
        self.next.style().polish(self.next)
        if self.rows and not is_new_scene:
            self._scroll_to(upcoming or self.rows[-1])

    def _scroll_to(self, goal_row: GoalRow) -> None:
        """Once Qt has laid the rows out again."""
        QTimer.singleShot(0, goal_row, lambda: self._area.ensureWidgetVisible(goal_row, 0, 10))

    def _build(self, scene: Scene, lesson_key: str) -> None:
        """Make the page for a step. `lesson_key` is the name of one of the course's lessons, or a teacher's whole text."""
        title = label(_title(scene, lesson_key), wraps=True)
        title.setFont(theme.font(16, bold=True))
        words = label(_as_html(_(scene.step.text.strip())), wraps=True)
        words.setTextFormat(Qt.TextFormat.RichText)
        words.setFont(theme.font(13))
        self.picture = illustration(scene.step.picture, self.session) if scene.step.picture else None
        self.rows = [GoalRow(self._controller, number, goal) for number, goal in scene.goals.items()]

        parts: list[QWidget] = [title]
        if self.picture:
            parts.append(self.picture)
        parts.append(words)
        if self.rows:
            goals = QFrame()
            goals.setObjectName("goals")
            column(Readout(_("Your turn"), bold=True, size=12), *self.rows, margin=8, parent=goals)
            parts.append(goals)
        page = holding(column(*parts, None))
        page.setMaximumWidth(theme.px(WIDEST_PAGE))
        self._area.setWidget(page)
        self._connect_rows()
        self.previous.setEnabled(scene.index > 0)
        self.next.setText(_next_text(scene, lesson_key))

    def _connect_rows(self) -> None:
        """Tab leads from Next to the new step's goals. Qt would put them last in the window."""
        stops: list[QWidget] = [self.next]
        for goal_row in self.rows:
            stops += goal_row.tab_stops
            goal_row.hinted.connect(partial(self._scroll_to, goal_row))
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)


def _progress(scene: Scene, work: Coursework, met: frozenset[str]) -> str:
    """The step's number, and a dot for each step, which is filled once that is done."""
    count = len(scene.lesson.steps)
    place = f"{scene.index + 1} / {count}"
    if count > MOST_DOTS:
        return place
    dots = []
    for index in range(count):
        is_done = met >= scene.goals.keys() if index == scene.index else _is_done(work, index)
        dots.append("●" if is_done else "○")
    return f"{place}   {' '.join(dots)}"


def _is_done(work: Coursework, index: int) -> bool:
    """A step without goals has only to be passed."""
    scene = scene_of(work.lesson, index)
    if not scene.goals:
        return index < work.step
    return all(scene.meets(number, work.evidence.get(number)) for number in scene.goals)


def _title(scene: Scene, lesson_key: str) -> str:
    """A lesson of the course has its number, and is translated."""
    names = list(course())
    if lesson_key not in names:
        return scene.lesson.title
    number = names.index(lesson_key) + 1
    title = _(scene.lesson.title)
    return f"{number}. {title}"


def _next_text(scene: Scene, lesson_key: str) -> str:
    if scene.index < len(scene.lesson.steps) - 1:
        return _("Next")
    if next_lesson(lesson_key):
        return _("Next lesson")
    return _("Finish") if lesson_key in course() else _("Save")


def _as_html(text: str) -> str:
    """Paragraphs and **bold** are all the markup there is, so a lesson cannot load anything."""
    html = ""
    for paragraph in re.split(r"\n\s*\n", text):
        with_bold = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(paragraph))
        html += f'<p style="margin:0 0 7px 0; line-height:108%">{with_bold}</p>'
    return html
