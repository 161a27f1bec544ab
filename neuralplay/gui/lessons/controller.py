"""Takes a learner through a lesson: it sets each scene, and moves from step to step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from msgspec import structs
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.preflight import Advice
from neuralplay.course.goals import Calculate, Choose
from neuralplay.course.lessons import course, lesson_from, next_lesson
from neuralplay.course.scenes import Scene, scene_in
from neuralplay.course.student_projects import resumed
from neuralplay.experiment.coursework import SHOWN, Coursework, Evidence
from neuralplay.experiment.presets import Setup
from neuralplay.experiment.project import Project
from neuralplay.experiment.saved_view import SavedView
from neuralplay.experiment.stepper import StepCursor, Stepped
from neuralplay.gui.dialogs.course_map import CourseMap
from neuralplay.gui.lessons.carrying import is_trained, set_free
from neuralplay.gui.lessons.homework import hand_in, network_on_record, with_name, with_network_left
from neuralplay.gui.lessons.judge import Judge
from neuralplay.gui.lessons.views import ViewSettings, arrange, settings_in
from neuralplay.gui.session.playback import Pacing
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState
from neuralplay.gui.storage.progress import Progress
from neuralplay.gui.storage.project_files import ProjectFiles
from neuralplay.gui.widgets.fields import enter_what_is_typed
from neuralplay.gui.widgets.text import date_and_time
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _, ngettext


class StepKey(NamedTuple):
    """One step of one sitting of a lesson."""

    lesson: str
    sitting: str
    step: int

    def belongs_to(self, work: Coursework) -> bool:
        return self.lesson == work.lesson and self.sitting == work.sitting


class LessonController(QObject):
    """A `lesson` here is a `lesson_id`, as course/lessons.py has it. A goal goes by its `name`."""

    talk_finished = Signal()

    def __init__(self, session: Session, files: ProjectFiles) -> None:
        super().__init__(session)
        self._session = session
        self._files = files
        self._progress = Progress(files.worker)
        self._judge = Judge(session, files.worker)
        self.lesson_files: dict[str, Path] = {}  # where each teacher's lesson was read from
        self._free_play: Project | None = None
        self._free_view: SavedView | None = None
        self._as_left: dict[StepKey, Project] = {}  # each step as the learner left it, the latest last
        self._carried: dict[StepKey, Project] = {}  # what a step took over from the one before
        self._settings_set_aside = ViewSettings()  # in a lesson those of free play, and in free play the lesson's
        session.replaced.connect(self._swap_view_settings)
        session.changed.connect(self._follow)
        files.opened.connect(self.resume)
        self.resume()
        self._follow()

    @property
    def _window(self) -> QWidget:
        return cast(QWidget, self._session.parent())

    def start(self, lesson: str) -> None:
        """Open one of the course's lessons where it was left. A teacher's begins afresh, as it may be another's turn."""
        self._store_network()
        sittings = self._progress.sittings(lesson)
        has_answers = any(sitting.work.answer_count for sitting in sittings)
        if lesson not in course():
            note = _(
                "There is earlier work on this lesson here. If it is yours, choose it under Course ▸ Earlier work."
            )
            self._begin_anew(lesson, note if has_answers else "")
        elif not sittings:
            self._begin(Coursework.begun(lesson))
        else:
            work = sittings[0].work
            is_from_this_window = any(key.belongs_to(work) for key in self._as_left)
            note = _(
                "Goals that were met earlier are ticked. If that work is not yours, choose Course ▸ Begin as a new student."
            )
            may_be_anothers = has_answers and not is_from_this_window
            self._enter(work, work.step, note=note if may_be_anothers else "")

    def start_file(self, path: Path, lesson: str) -> None:
        """Start the lesson that has been read from this file."""
        self.lesson_files[lesson] = path.absolute()
        self.start(lesson)

    def rehearse(self, lesson: str, step: int, student: str = "", note: str = "") -> None:
        """Open a step of a lesson that is being written. No progress is stored of it."""
        self._enter(Coursework.begun(lesson, student), step, afresh=True, note=note)

    def earlier_work(self) -> Iterator[tuple[str, Callable[[], object]]]:
        """The other sittings of the lesson that is open, or that was open last."""
        present = self._session.project.work
        last = present or next(reversed(self._as_left), None)
        if last is None:
            return
        for work, saved_at in self._progress.sittings(last.lesson):
            count = work.answer_count
            if count and not work.is_same_sitting(present):
                text = ngettext("{count} goal", "{count} goals", count).format(count=count)
                if work.student:
                    text = f"{work.student}: {text}"
                yield f"{text}  ({date_and_time(saved_at)})", partial(self._enter, work, work.step)

    def resume(self) -> None:
        """For a project that comes back from a file: arrange the window as its step wants it, then as it was left."""
        work = self._session.project.work
        if work is None:
            return
        scene = scene_in(work)

        if work.has_old_scene:
            self._forget_steps(work)
            text = _(
                "This lesson has been rewritten since this network was saved. Its ticks are kept. To go on, choose it in the Course menu."
            )
            self._session.show_message(Advice(text))
            return

        def arrange_window() -> None:
            self._prepare_window(scene)
            self._session.restore_view(self._session.project.view)

        self._forget_steps(work)
        if scene.step.keep:
            self._carried[StepKey(work.lesson, work.sitting, scene.index)] = self._session.project
        self._judge.is_solution_on_show = False
        self._session.navigate(lambda project, _cursor: resumed(scene, project), then=arrange_window)

    def start_again(self) -> None:
        """Answers to a teacher's lesson stay under Earlier work."""
        if work := self._session.project.work:
            is_ours = work.lesson in course()
            self._begin(work.without_answers() if is_ours else work.without_answers().in_new_sitting())

    def start_step_again(self) -> None:
        """The answers stay, and Undo brings the network back."""
        work = self._session.project.work
        if work is None:
            return
        scene = scene_in(work)

        def begun(project: Project, _cursor: StepCursor | None) -> Stepped:
            opened = scene.opened(with_network_left(project) or work)
            return opened._replace(project=replace(opened.project, identity=project.identity))

        self._session.navigate(begun, then=partial(self._prepare_window, scene))

    def start_as_new_student(self) -> None:
        if work := self._session.project.work:
            self._begin_anew(work.lesson)

    def turn(self, by: int) -> None:
        """To another step, or past the last to the next lesson."""
        work = self._session.project.work
        if work is None or self.page(by):
            return
        if following := next_lesson(work.lesson):
            self.start(following)
        elif work.lesson in course():
            self._finish_course()
        elif lesson_from(work.lesson).is_talk:
            self.leave()
            self.talk_finished.emit()
        else:
            self.hand_in()

    def page(self, by: int) -> bool:
        """To another step, as a clicker asks. Returns whether there is one: at either end, nothing happens."""
        enter_what_is_typed()
        work = self._session.project.work
        if work is None:
            return False
        scene = scene_in(work)
        has_step = 0 <= scene.index + by < len(scene.lesson.steps)
        if has_step:
            self._enter(work, scene.index + by)
        return has_step

    def hand_in(self) -> None:
        hand_in(self._window, self._session, self._files)

    def go_to(self, step: int) -> None:
        work = self._session.project.work
        if work and step != work.step:
            self._enter(work, step)

    def show_map(self, at_end: bool = False) -> None:
        CourseMap(self._window, self._progress.standings(), self.start, at_end).open()

    def leave(self) -> None:
        """Back to free play, with the view that it had."""
        self._store_network()
        project = self._free_play or Setup().project()
        view = self._free_view or SavedView(selected=project.now.first_output)

        work = self._session.project.work
        note = ""
        if work and work.lesson not in course() and work.answer_count and self._progress.has(work):
            note = _("Your work on the lesson is kept. Course ▸ Earlier work goes back to it.")
        elif self._free_play is None and any(self._files.recoverable()):  # the window opened in a lesson
            note = _("Your earlier work is under File ▸ Recover unsaved work.")
        self._session.open(project, note, then=partial(self._session.restore_view, view))

    def answer(self, name: str, text: str) -> None:
        self._judge.answer(name, text)

    def show_me(self, name: str) -> None:
        work = self._session.project.work
        if work is None:
            return
        scene = scene_in(work)
        goal = scene.goals[name]
        if isinstance(goal, Calculate):
            digits = 12 if goal.within == 0 else 4
            answer = format_brief(scene.secrets(goal)[0], digits)
            self._judge.record(name, Evidence(answer=answer, helped=True))
        elif isinstance(goal, Choose):
            self._judge.record(name, Evidence(answer=str(goal.answer), helped=True))
        elif goal.solution:
            self._judge.is_solution_on_show = True
            self._judge.record(name, SHOWN)
            carried = self._carried.get(StepKey(work.lesson, work.sitting, scene.index))
            self._session.navigate(
                partial(_solved, scene, name, carried), then=partial(arrange, self._session, goal.solution)
            )

    def _follow(self) -> None:
        """After any change: remember the project, store the progress, and judge the goals."""
        project = self._session.project
        if work := project.work:
            key = StepKey(work.lesson, work.sitting, work.step)
            self._as_left.pop(key, None)
            if not work.has_old_scene:
                self._as_left[key] = project
            self._progress.add(work)
        else:
            self._free_play = project
            self._free_view = self._session.saved_view()
        self._judge.judge()

    def _swap_view_settings(self, old: Project, new: Project) -> None:
        """On any way into or out of a lesson, Undo included, so that its settings never reach another project."""
        if (old.work is None) != (new.work is None):
            present = settings_in(self._session.view)
            self._session.set_view(**self._settings_set_aside._asdict())
            self._settings_set_aside = present

    def _store_network(self) -> None:
        """Before a lesson is left for something else."""
        if work := with_network_left(self._session.project):
            self._progress.add(work)

    def _finish_course(self) -> None:
        """Into free play, with the network that the learner trained last."""
        in_course = [left for key, left in self._as_left.items() if key.lesson in course()]
        project = next(filter(is_trained, reversed(in_course)), self._session.project)

        def opened() -> None:
            self._session.restore_view(SavedView(selected=project.now.first_output))
            QTimer.singleShot(0, self, partial(self.show_map, at_end=True))

        self._session.open(set_free(project), then=opened)

    def _begin_anew(self, lesson: str, note: str = "") -> None:
        with_name(self._window, lesson, lambda student: self._begin(Coursework.begun(lesson, student), note))

    def _begin(self, work: Coursework, note: str = "") -> None:
        self._progress.begin(work)
        self._enter(work, 0, afresh=True, note=note)

    def _forget_steps(self, work: Coursework) -> None:
        self._as_left = {key: left for key, left in self._as_left.items() if not key.belongs_to(work)}
        self._carried = {key: carried for key, carried in self._carried.items() if not key.belongs_to(work)}

    def _to_carry(self, key: StepKey) -> Project | None:
        """The trained project that a step should go on with, unless it has taken that one over already."""
        steps = lesson_from(key.lesson).steps
        before = None
        index = min(key.step, len(steps) - 1)
        while before is None and index > 0 and steps[index].keep:  # past any that were skipped
            index -= 1
            before = self._as_left.get(key._replace(step=index))
        if before is None and steps[index].keep:
            before = self._left_before(key.lesson)
        if before is None or not is_trained(before):
            return None
        is_taken = key in self._carried and self._carried[key].now is before.now
        return None if is_taken else before

    def _left_before(self, lesson: str) -> Project | None:
        """The furthest step that the learner has trained in the lesson before this one."""
        trained = {
            key.step: left
            for key, left in self._as_left.items()
            if next_lesson(key.lesson) == lesson and is_trained(left)
        }
        return trained[max(trained)] if trained else None

    def _enter(self, work: Coursework, index: int, afresh: bool = False, note: str = "") -> None:
        """Go to a step: as it was left in this window, or else as it opens."""
        scene = scene_in(work, index)
        key = StepKey(work.lesson, work.sitting, index)
        left = None if afresh else self._as_left.get(key)
        is_going_back = left is not None and index < work.step
        carried = None if is_going_back else self._to_carry(key)

        def arrive(project: Project, _cursor: StepCursor | None) -> Stepped:
            # One sitting of a lesson is one piece of work, and so has one file.
            goes_on = not afresh and work.is_same_sitting(project.work)
            latest = work
            if goes_on and (present := with_network_left(project)):
                latest = work.with_evidence(present.evidence)
            if carried:
                opened = Stepped(scene.shown_with(carried, latest))
            elif left:
                opened = resumed(scene, replace(left, work=structs.replace(latest, step=index)))
            elif restored := network_on_record(scene, latest):
                opened = Stepped(scene.shown_with(restored, latest))
            else:
                opened = scene.opened(latest)
            identity = project.identity if goes_on else object()
            return opened._replace(project=replace(opened.project, identity=identity))

        def arrived() -> None:
            if afresh:
                self._forget_steps(work)
            if carried:
                self._carried[key] = carried
            self._judge.is_solution_on_show = False
            self._prepare_window(scene)
            if note:
                self._session.show_message(Advice(note))

        self._session.pause()
        self._session.navigate(arrive, then=arrived)

    def _prepare_window(self, scene: Scene) -> None:
        """Put the view, the speed and the tabs back to their defaults, and then as the step says."""
        session = self._session
        session.change_view(lambda view: ViewState.first(session.project.now).at_cursor(view.cursor))
        session.set_pacing(**Pacing()._asdict())
        session.show_message(None)
        arrange(session, scene.step.start)


def _solved(scene: Scene, name: str, carried: Project | None, project: Project, _cursor: StepCursor | None) -> Stepped:
    """The learner's project, with the solution's run in place of theirs. A carried network is solved as it came."""
    solved = scene.solved(name, carried)
    shown = replace(project, now=solved.project.now, history=solved.project.history, run=object())
    if solved.project.pins:
        shown = replace(shown, pins=solved.project.pins)
    if solved.project.stop != (carried or scene.start.project).stop:
        shown = replace(shown, stop=solved.project.stop)
    return solved._replace(project=shown)
