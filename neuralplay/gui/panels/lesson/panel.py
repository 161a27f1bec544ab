"""The lesson card: a step's words, its goals, and the way on."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from neuralplay.course.glossary import entry_for
from neuralplay.course.lessons import course, next_lesson
from neuralplay.course.outline import is_on_record, lesson_number, lesson_title
from neuralplay.course.scenes import Scene, scene_in
from neuralplay.experiment.coursework import Coursework, Evidence
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.lessons.measuring import shortfall
from neuralplay.gui.menus.actions import Actions
from neuralplay.gui.panels.lesson.dots import StepDots
from neuralplay.gui.panels.lesson.glossary import Glossary
from neuralplay.gui.panels.lesson.goal_row import GoalRow
from neuralplay.gui.panels.lesson.illustrations import Illustration, illustration
from neuralplay.gui.panels.lesson.keys import NEXT_KEYS
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import give_key, push, tool
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.prose import Prose
from neuralplay.gui.widgets.text import RIGHT, Aside, Readout, key_name, tip
from neuralplay.text.translation import _

WIDEST_PAGE = 720  # longer lines are hard to read


class LessonPanel(Panel):
    name = "lesson"

    def __init__(self, session: Session, controller: LessonController, actions: Actions) -> None:
        super().__init__(session, _("Lesson"))
        self._controller = controller
        self._lesson_id = ""
        self._upcoming: GoalRow | None = None  # the first goal that is not met
        self._untried: object = None  # how things stood when that goal's turn came
        self._glossary: Glossary | None = None
        self._return_to: QWidget | None = None  # what had the focus before the glossary
        self.rows: list[GoalRow] = []
        self.picture: Illustration | None = None

        explanation = _("See the whole course, and what you have done.")
        self.map = tool(_("Course map"), explanation, controller.show_map, style="link")
        explanation = _("Leave the lesson for the whole playground. Your progress is kept.")
        self.free_play = tool(_("Free play"), explanation, controller.leave, style="link")
        explanation = _("Write the file to send to your teacher.")
        self.hand_in = tool(_("Hand in"), explanation, controller.hand_in, style="link")
        present = actions["present"]
        self.present_button = tool(present.iconText(), "", present.trigger, style="link")
        self.present_button.setToolTip(present.toolTip())
        row(None, self.map, self.hand_in, self.present_button, self.free_play, spacing=4, parent=self.header)

        self.place = Prose(size=12)
        self.steps = StepDots(controller.go_to)
        top = row(self.place, self.steps, spacing=0)
        top.setStretch(0, 1)
        self._area = scrolling(column())
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setAlignment(Qt.AlignmentFlag.AlignHCenter)

        explanation = _("Go back a step. Your work on each step is kept.")
        self.previous = push(_("Previous"), explanation, lambda: controller.turn(-1))
        self.all_terms = push(_("Glossary"), _("Look up any term of the course."), self._toggle_glossary)
        self.next = push(_("Next"), _("Go on. You can skip a step, and come back to it."), lambda: controller.turn(1))
        give_key(self.next, NEXT_KEYS)
        self.next_key = Aside(RIGHT)
        self.next_key.setFont(theme.font(11))
        self.next_key.say(key_name(NEXT_KEYS))
        buttons = row(self.previous, self.all_terms, self.next_key, self.next, spacing=5)
        self._layout = column(top, self._area, buttons, parent=self)
        self._layout.setStretchFactor(self._area, 1)
        self.setMinimumWidth(1)  # or its buttons would widen the Data card in free play

    @property
    def glossary(self) -> Glossary:
        """It is made when it is first needed."""
        if self._glossary is None:
            self._glossary = Glossary()
            self._glossary.rearranged.connect(self._make_room_for_glossary)
            self._layout.insertWidget(self._layout.indexOf(self._area) + 1, self._glossary)
        return self._glossary

    def wanted(self, frame: Frame) -> bool:
        return frame.project.work is not None

    def display(self, frame: Frame) -> None:
        work = frame.project.work
        if work is None:
            return
        scene = scene_in(work)
        is_new_step = self.changed("step", work.lesson, work.sitting, scene.index)
        if is_new_step:
            self._lesson_id = work.lesson
            self._build(scene)
        if self.picture:
            self.picture.display(frame)
        met = frame.lesson.met
        answers = {name: (evidence.answer, evidence.first_edition) for name, evidence in work.evidence.items()}
        if self.changed("goals", answers, met) or is_new_step:
            self.steps.show_done(partial(_is_done, work, met))
            self._display_goals(work, met, is_new_step)
        self._display_shortfall(scene, frame)
        if self._lesson_id not in course():  # whose steps say for themselves when to work a number out
            has_strayed = _has_strayed(scene, frame)
            for goal_row in self.rows:
                goal_row.show_strayed(has_strayed)

    def _display_goals(self, work: Coursework, met: frozenset[str], is_new_step: bool) -> None:
        self._upcoming = next((goal_row for goal_row in self.rows if goal_row.name not in met), None)
        all_met = self._upcoming is None
        for goal_row in self.rows:
            evidence = work.evidence.get(goal_row.name, Evidence())
            goal_row.display(evidence, goal_row.name in met, goal_row is self._upcoming, all_met)
            if goal_row is not self._upcoming:
                goal_row.show_shortfall("")
        self.next.setProperty("primary", all_met)
        self.next.style().polish(self.next)
        if self.rows and not is_new_step:
            self._scroll_to(self._upcoming or self.rows[-1])

    def _display_shortfall(self, scene: Scene, frame: Frame) -> None:
        """Nothing is said before the learner has tried something, nor in training, when it would flicker."""
        goal_row = self._upcoming
        if goal_row is None:
            return
        view = frame.view
        situation = (frame.now, view.probe, view.cursor, view.nudge)
        if self.changed("upcoming", goal_row):
            self._untried = situation
        is_silent = frame.playing or situation == self._untried
        spoken_of = None if is_silent else (situation, frame.scores_are_estimates)
        if self.changed("shortfall", goal_row, spoken_of):
            goal_row.show_shortfall("" if is_silent else shortfall(scene, goal_row.name, frame))

    def _scroll_to(self, goal_row: GoalRow) -> None:
        """Once Qt has laid the rows out again."""
        QTimer.singleShot(20, goal_row, lambda: self._area.ensureWidgetVisible(goal_row, 0, 12))

    def _build(self, scene: Scene) -> None:
        """Make the page for a step."""
        step = scene.step
        is_ours = self._lesson_id in course()
        is_talk = scene.lesson.is_talk and not is_ours
        self.map.setVisible(is_ours)
        self.hand_in.setVisible(not is_ours and not is_talk)
        self.present_button.setVisible(is_talk)
        self.all_terms.setVisible(not is_talk)
        if self._glossary:
            self._return_to = None
            self._glossary.put_away()
        self.place.write_plain(_place(scene, self._lesson_id), theme.colors.muted)
        self.place.setToolTip(tip(lesson_title(self._lesson_id)))
        self.steps.show_steps(_step_titles(scene), scene.index)

        self.step_title = Prose(size=19, leading=1.3, bold=True)
        self.step_title.write_plain(scene.translated(step.title or scene.lesson.title))
        self.words = self._prose(size=15, leading=1.47)
        self.words.write(scene.translated(step.text))
        self.picture = illustration(step.picture, self.session) if step.picture else None
        self.rows = [GoalRow(self._controller, scene, name, self._prose) for name in scene.goals]

        parts: list[QWidget] = [self.step_title]
        if step.title and scene.index == 0:
            subject = Prose(bold=True)
            subject.write_plain(scene.translated(scene.lesson.title), theme.colors.muted)
            parts.insert(0, subject)
        if self.picture:
            parts.append(self.picture)
        parts.append(self.words)
        if self.rows:
            goals = QFrame()
            goals.setObjectName("goals")
            column(Readout(_("Your turn"), bold=True), *self.rows, spacing=8, margin=11, parent=goals)
            parts.append(goals)
        page = holding(column(*parts, None, spacing=9))
        page.setContentsMargins(0, 0, 3, 0)  # clear of the scroll bar
        page.setMaximumWidth(theme.px(WIDEST_PAGE))
        self._area.setWidget(page)
        self._connect_rows()
        self.previous.setEnabled(scene.index > 0)
        self.next.setText(_next_text(scene, self._lesson_id))

    def _prose(self, size: float = 13, leading: float = 1.4) -> Prose:
        prose = Prose(lambda key: entry_for(key, self._lesson_id) is not None, size, leading)
        prose.term_chosen.connect(self._look_up)
        return prose

    def _connect_rows(self) -> None:
        """Tab leads from Next to the new step's links and goals. Qt would put them last in the window."""
        stops: list[QWidget] = [self.next, self.words]
        for goal_row in self.rows:
            stops += goal_row.tab_stops
            goal_row.hinted.connect(partial(self._scroll_to, goal_row))
        policies = [stop.focusPolicy() for stop in stops]
        for stop in stops:
            stop.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or Qt would not order a text that has no link yet
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        for stop, policy in zip(stops, policies, strict=True):
            stop.setFocusPolicy(policy)

    def _look_up(self, key: str) -> None:
        focused = self.window().focusWidget()
        if focused and not self.glossary.isAncestorOf(focused):
            self._return_to = focused if self.isAncestorOf(focused) else None
        self.glossary.look_up(key, self._lesson_id)

    def _toggle_glossary(self) -> None:
        self._return_to = self.all_terms
        if self.glossary.is_browsing:
            self.glossary.put_away()
        elif work := self.frame.project.work:
            self.glossary.browse(work.lesson)

    def _make_room_for_glossary(self) -> None:
        """One entry lies under the step. The list of all terms takes the step's place."""
        is_browsing = self.glossary.is_browsing
        self._area.setVisible(not is_browsing)
        self._layout.setStretchFactor(self.glossary, 1 if is_browsing else 0)
        if self.glossary.isHidden() and self._return_to:
            self._return_to.setFocus()


def _step_titles(scene: Scene) -> list[str]:
    """A step with no title has only its number."""
    titles = []
    for number, step in enumerate(scene.lesson.steps, start=1):
        title = scene.translated(step.title)
        titles.append(f"{number}. {title}" if title else str(number))
    return titles


def _place(scene: Scene, lesson: str) -> str:
    number = lesson_number(lesson)
    text = _("Lesson {number} · step {step} of {count}") if number else _("Step {step} of {count}")
    return text.format(number=number, step=scene.index + 1, count=len(scene.lesson.steps))


def _has_strayed(scene: Scene, frame: Frame) -> bool:
    """Whether the window shows other weights, or another input, than a question about the step's start needs."""
    if not any(goal.is_about_start for goal in scene.step.goals):
        return False
    has_other_input = frame.view.cursor is None and frame.view.probe != scene.probe
    return has_other_input or not np.array_equal(frame.network.params, scene.start.project.network.params)


def _is_done(work: Coursework, met: frozenset[str], index: int) -> bool:
    """A step without goals has only to be passed. `met` are the goals of the present step."""
    scene = scene_in(work, index)
    if not scene.goals:
        return index < work.step
    if index == work.step:
        return met >= scene.goals.keys()
    return all(is_on_record(scene, name, work) for name in scene.goals)


def _next_text(scene: Scene, lesson: str) -> str:
    if scene.index < len(scene.lesson.steps) - 1:
        return _("Next")
    if next_lesson(lesson):
        return _("Next lesson")
    return _("Finish") if lesson in course() or scene.lesson.is_talk else _("Hand in…")
