"""The lesson card: a step's words, its goals, and the way on."""

import re
from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from neuralplay.course.lessons import course, next_lesson
from neuralplay.course.scenes import Scene, scene_of
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.panels.lesson.goal_row import GoalRow
from neuralplay.gui.panels.lesson.illustrations import Illustration, illustration
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import push
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import RIGHT, Readout, label
from neuralplay.text.translation import _


class LessonPanel(Panel):
    name = "lesson"

    def __init__(self, session: Session, controller: LessonController) -> None:
        super().__init__(session, _("Lesson"))
        self._controller = controller
        self.place = Readout(color=theme.colors.muted, align=RIGHT)
        row(self.place, parent=self.header)
        self._area = scrolling(column())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.previous = push(
            _("Previous"), _("Go back a step. Your work on each step is kept."), lambda: controller.turn(-1)
        )
        self.free_play = push(
            _("Free play"), _("Leave the lesson for the whole playground. Your progress is kept."), controller.leave
        )
        self.next = push(_("Next"), _("Go on. You can skip a step, and come back to it."), lambda: controller.turn(1))
        column(self._area, row(self.previous, self.free_play, None, self.next, spacing=4), parent=self)
        self.rows: list[GoalRow] = []
        self.picture: Illustration | None = None

    def wanted(self, frame: Frame) -> bool:
        return frame.project.work is not None

    def display(self, frame: Frame) -> None:
        work, met = frame.project.work, frame.lesson.met
        if work is None:
            return
        scene = scene_of(work.lesson, work.step)
        if is_new := self.changed("scene", scene):
            self._build(scene, work.lesson)
        if self.picture:
            self.picture.display(frame)
        answers = {number: evidence.answer for number, evidence in work.evidence.items()}
        if self.changed("goals", scene, answers, met):
            upcoming = next((each for each in self.rows if each.number not in met), None)
            for each in self.rows:
                evidence = work.evidence.get(each.number)
                each.display(
                    each.number in met, each is upcoming, evidence.answer if evidence else "", upcoming is None
                )
            self.next.setProperty("primary", upcoming is None)
            self.next.style().polish(self.next)
            if self.rows and not is_new:
                QTimer.singleShot(
                    0, shown := upcoming or self.rows[-1], lambda: self._area.ensureWidgetVisible(shown, 0, 10)
                )

    def _build(self, scene: Scene, kept: str) -> None:
        count, names = len(scene.lesson.steps), list(course())
        dots = (
            " ".join("●" if index <= scene.index else "○" for index in range(count))
            if count <= 8
            else f"{scene.index + 1} / {count}"
        )
        self.place.setText(dots)
        title = label(
            f"{names.index(kept) + 1}. {_(scene.lesson.title)}" if kept in names else scene.lesson.title, wraps=True
        )
        title.setFont(theme.font(16, bold=True))
        words = label(_as_html(_(scene.step.text.strip())), wraps=True)
        words.setTextFormat(Qt.TextFormat.RichText)
        words.setFont(theme.font(13))
        self.picture = illustration(scene.step.picture, self.session) if scene.step.picture else None
        self.rows = [GoalRow(self._controller, number, goal) for number, goal in scene.goals.items()]
        parts: list[QWidget] = [title, *filter(None, [self.picture]), words]
        if self.rows:
            parts.append(well := QFrame())
            well.setObjectName("goals")
            column(Readout(_("Your turn"), bold=True, size=12), *self.rows, margin=8, parent=well)
        self._area.setWidget(holding(column(*parts, None)))
        self.previous.setEnabled(scene.index > 0)
        ending = _("Next lesson") if next_lesson(kept) else _("Finish") if kept in names else _("Save")
        self.next.setText(_("Next") if scene.index < count - 1 else ending)


def _as_html(text: str) -> str:
    """Paragraphs and **bold** are all the markup there is, so a lesson cannot load anything."""
    paragraphs = (re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(each)) for each in re.split(r"\n\s*\n", text))
    return "".join(f'<p style="margin:0 0 7px 0; line-height:108%">{each}</p>' for each in paragraphs)
