"""The lesson editor: an outline of steps and goals, and a page for the one that is chosen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

from msgspec import structs
from PySide6.QtCore import QSize
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QLineEdit, QPushButton, QWidget
from shiboken6 import isValid

from neuralplay.course import editing
from neuralplay.course.capture import remarks_on, solution_for, with_experiment
from neuralplay.course.editing import Spot
from neuralplay.course.goals import AnyGoal
from neuralplay.course.homework import handout_of
from neuralplay.course.lessons import Hideable, Step
from neuralplay.course.moves import Move
from neuralplay.course.scenes import Scene
from neuralplay.course.writing import lesson_text
from neuralplay.errors import InputError
from neuralplay.gui.lessons import views
from neuralplay.gui.lessons.controller import LessonController
from neuralplay.gui.session.session import Session
from neuralplay.gui.storage.draft import Draft
from neuralplay.gui.style import theme
from neuralplay.gui.teaching.goal_form import GoalForm
from neuralplay.gui.teaching.goal_kinds import KINDS, GoalKind
from neuralplay.gui.teaching.lesson_files import LessonFiles
from neuralplay.gui.teaching.outline import Outline
from neuralplay.gui.teaching.playground import Playground
from neuralplay.gui.teaching.step_form import StepForm
from neuralplay.gui.widgets.buttons import MenuButton, check, give_key, push
from neuralplay.gui.widgets.layout import column, row, scrolling
from neuralplay.gui.widgets.text import CENTRE, StatusLine, label, tip
from neuralplay.text.translation import _

OUTLINE_WIDTH = 290


class LessonEditor(QDialog):
    """It only shows and changes the draft, so closing it loses nothing."""

    def __init__(
        self, parent: QWidget, session: Session, controller: LessonController, playground: Playground, draft: Draft
    ) -> None:
        super().__init__(parent)
        self.setAcceptDrops(True)
        self._session = session
        self._controller = controller
        self._playground = playground
        self._draft = draft
        self._worker = draft.worker
        self.status = StatusLine()
        self.files = LessonFiles(self, draft)
        self.form: StepForm | GoalForm | None = None
        self._form_spot: Spot | None = None

        self.outline = Outline(draft)
        self._page = scrolling(column())
        left = column(self._adding_buttons(), self.outline, self._own_data_box())
        self.outline.setMinimumWidth(theme.px(OUTLINE_WIDTH))
        middle = row(left, self._page, spacing=14)
        middle.setStretch(1, 1)
        layout = column(self._top_row(), middle, self.status, self._bottom_row(), spacing=10, margin=12, parent=self)
        layout.setStretch(1, 1)
        self.resize(QSize(theme.px(900), theme.px(560)).boundedTo(self.screen().availableSize() * 0.94))
        draft.changed.connect(self._display)
        draft.written.connect(self.status.show_message)
        draft.worker.refused.connect(self.status.show_error)
        draft.worker.idle.connect(self._wake)
        self._display()

    def add_step(self) -> None:
        """It comes after the step that is chosen."""
        frame = self._session.frame()
        hide = tuple(name for name in get_args(Hideable) if name in frame.project.look.hidden_controls)
        step = Step("", show=views.shown_controls(frame), hide=hide)

        def add(taken: Step) -> None:
            lesson = self._draft.lesson
            index = min(self._draft.spot.step + 1, len(lesson.steps))
            titled = structs.replace(lesson, title=lesson.title or frame.data.title)
            self._draft.change(editing.add_step(titled, index, taken), Spot(index))

        self._take_experiment(step, add)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(Path(event.mimeData().urls()[0].toLocalFile()))
        event.acceptProposedAction()

    # Its widgets

    def _top_row(self) -> QBoxLayout:
        self.title = QLineEdit()
        self.title.setAccessibleName(_("Title"))
        self.title.setToolTip(tip(_("Handed-in work is matched to its lesson by this title.")))
        self.title.textEdited.connect(partial(self._set_of_lesson, "title"))
        self.new = push(_("New"), _("Begin another lesson."), self.files.new)
        self.open_file = push(_("Open…"), _("Go on with a lesson that you saved."), self.files.open)
        self.save = self._button(_("Save"), _("Save your own copy, with its answers."), self.files.save)
        give_key(self.save, "Ctrl+S")
        self.save_as = self._button(_("Save as…"), _("Save your own copy under another name."), self.files.save_as)
        return row(label(_("Title"), muted=True), self.title, self.new, self.open_file, self.save, self.save_as)

    def _adding_buttons(self) -> QBoxLayout:
        explanation = _("Put the playground's experiment and its view into the lesson, with the weights as they are.")
        self.add = push(_("Add this as a step"), explanation, self.add_step, primary=True)
        self.add_goal = MenuButton(_("Add a goal"), _("Something for the student to do or to answer in this step."))
        for kind in KINDS.values():
            self.add_goal.options.addAction(_(kind.title), partial(self._attempt, partial(self._add_goal, kind)))
        return row(self.add, self.add_goal, spacing=4)

    def _own_data_box(self) -> QWidget:
        explanation = _(
            "Each name gives other points of a shape, or another split of a table. Gates are the same for all."
        )
        changed = partial(self._set_of_lesson, "data_from_name")
        self.own_data = check(_("Draw each student's data from their name"), explanation, changed)
        return self.own_data

    def _bottom_row(self) -> QBoxLayout:
        explanation = _("Put this window away, with the lesson kept. File ▸ Lesson editor brings it back.")
        self.back = push(_("Back to the playground"), explanation, self.hide)
        explanation = _("Open this step as a student sees it, with ticks and Show me.")
        self.try_own = self._button(_("Try as a student"), explanation, partial(self._try, is_handout=False))
        explanation = _("Open this step as the hand-out has it, without answers.")
        self.try_handout = self._button(_("Try the hand-out"), explanation, partial(self._try, is_handout=True))
        self.present = self._button(
            _("Present"), _("Show the lesson in full screen, from its first step."), self._present
        )
        explanation = _("Write the students' copy, which has no answers or solutions in it.")
        self.hand_out = self._button(_("Write the hand-out…"), explanation, self.files.hand_out)
        return row(self.back, None, self.try_own, self.try_handout, self.present, self.hand_out)

    def _button(self, text: str, explanation: str, action: Callable[[], object]) -> QPushButton:
        """For something that needs the lesson to be whole."""
        return push(text, explanation, partial(self._attempt, action))

    def _attempt(self, action: Callable[[], object]) -> None:
        self.status.clear()
        try:
            if isinstance(self.form, GoalForm) and self.form.problem.text():
                raise InputError(_("Mend this goal first: {problem}").format(problem=self.form.problem.text()))
            action()
        except InputError as error:
            self.status.show_error(error)

    def _wake(self) -> None:
        """Once the worker has nothing left to do."""
        if not self._worker.busy and not self.isEnabled():
            self.setEnabled(True)
            if self.form:
                self.form.setFocus()

    # Showing the draft

    def _display(self) -> None:
        draft = self._draft
        lesson = draft.lesson
        name = draft.path.name if draft.path else _("Lesson editor")
        dot = " •" if draft.is_modified else ""
        self.setWindowTitle(f"{name}{dot} — neuralplay")
        if self.title.text() != lesson.title:
            self.title.setText(lesson.title)
        self.own_data.setChecked(lesson.data_from_name)
        for button in self.save, self.save_as, self.add_goal, self.try_own, self.present:
            button.setEnabled(bool(lesson.steps))
        for widget in self.own_data, self.try_handout, self.hand_out:
            widget.setEnabled(not lesson.is_talk or lesson.data_from_name)
        self.outline.display()
        if not lesson.steps:
            self._show_beginning()
        elif self.form is None or self._form_spot != draft.spot or self.form.value != self._chosen():
            self._show_form()

    def _chosen(self) -> Step | AnyGoal:
        step = self._draft.lesson.steps[self._draft.spot.step]
        return step if self._draft.spot.goal is None else step.goals[self._draft.spot.goal]

    def _scene(self) -> Scene:
        return Scene(self._draft.lesson, self._draft.spot.step)

    def _show_beginning(self) -> None:
        text = _(
            "Set up an experiment in the playground, and press “Add this as a step”.\n\n"
            "Steps alone make a talk, to present. With goals they make homework, to hand out and mark."
        )
        beginning = label(text, muted=True, wraps=True)
        beginning.setAlignment(CENTRE)
        self.form = None
        self._set_page(beginning)

    def _show_form(self) -> None:
        chosen = self._chosen()
        self._form_spot = self._draft.spot
        if isinstance(chosen, Step):
            self.form = StepForm(self._scene(), self._playground.panel_titles, self._set_step, self._retake)
        else:
            self.form = GoalForm(self._scene(), chosen, self._session, self._set_goal, self._solve)
            self._review_goal()
        self._set_page(self.form)

    def _set_page(self, page: QWidget) -> None:
        """The old page may be the one whose button asked for this, so it is deleted later."""
        self._page.takeWidget().deleteLater()
        self._page.setWidget(page)

    def _review_goal(self) -> None:
        """Have the worker look for faults in the goal. By then it may have been changed again."""
        form = self.form
        if not isinstance(form, GoalForm):
            return
        goal = form.value
        scene = self._scene()
        name = self._goal_name(scene)

        def review() -> list[str]:
            return remarks_on(scene, name) if form.value is goal else []

        def show(remarks: list[str]) -> None:
            if form is self.form and form.value is goal and isValid(form):
                form.remarks.setText(" ".join(remarks))

        self._worker.start(review, show)

    def _goal_name(self, scene: Scene) -> str:
        return next(name for name, goal in scene.goals.items() if goal is self._chosen())

    # Changing the draft

    def _set_of_lesson(self, part: str, value: Any) -> None:
        self._draft.change(structs.replace(self._draft.lesson, **{part: value}), gesture=part)

    def _set_step(self, step: Step, part: str) -> None:
        draft = self._draft
        draft.change(editing.set_step(draft.lesson, draft.spot.step, step), gesture=(draft.spot, part))

    def _set_goal(self, goal: AnyGoal, part: str) -> None:
        draft = self._draft
        draft.change(editing.set_goal(draft.lesson, draft.spot, goal), gesture=(draft.spot, part))
        self._review_goal()

    def _add_goal(self, kind: GoalKind) -> None:
        draft = self._draft
        index = draft.spot.step
        goal = kind.first(self._scene().blank.now, self._session.frame())
        spot = Spot(index, len(draft.lesson.steps[index].goals))
        draft.change(editing.add_goal(draft.lesson, index, goal), spot)
        if self.form:
            self.form.setFocus()

    def _take_experiment(self, step: Step, taken: Callable[[Step], None]) -> None:
        self.status.clear()
        self._session.finish()
        frame = self._session.frame()
        open_tabs = self._playground.open_tabs()
        step = structs.replace(step, panels=views.lone_panels(frame) or step.panels)

        def take() -> Step:
            return with_experiment(step, frame.project, frame.view.cursor, views.changed_view(frame, open_tabs))

        self._work_then(take, taken)

    def _retake(self) -> None:
        draft = self._draft
        index = draft.spot.step
        self._take_experiment(
            draft.lesson.steps[index], lambda step: draft.change(editing.set_experiment(draft.lesson, index, step))
        )

    def _solve(self) -> None:
        self.status.clear()
        self._session.finish()
        frame = self._session.frame()
        scene = self._scene()
        name = self._goal_name(scene)
        solve = partial(solution_for, scene, name, frame.project, frame.view.cursor, views.present_view(frame))

        draft = self._draft
        spot = draft.spot

        def solved(solution: Move) -> None:
            draft.change(editing.set_goal(draft.lesson, spot, structs.replace(scene.goals[name], solution=solution)))

        self._work_then(solve, solved)

    def _work_then(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """The editor waits for the worker, so that the result finds the lesson as it was."""
        self.setEnabled(False)
        self._worker.start(work, done)

    # Trying it

    def _try(self, is_handout: bool) -> None:
        editing.check_complete(self._draft.lesson)
        lesson = handout_of(self._draft.lesson) if is_handout else self._draft.lesson
        student = _("A student") if is_handout else ""
        note = _("This is a trial. File ▸ Lesson editor takes you back.")

        def begin(text: str) -> None:
            self.hide()
            self._controller.rehearse(text, self._draft.spot.step, student, note)

        self._work_then(partial(lesson_text, lesson), begin)

    def _present(self) -> None:
        editing.check_complete(self._draft.lesson)

        def begin(text: str) -> None:
            self.hide()
            self._controller.rehearse(text, 0)
            self._playground.present()

        self._work_then(partial(lesson_text, self._draft.lesson), begin)
