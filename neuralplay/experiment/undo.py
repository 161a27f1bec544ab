"""The current project, with undo and redo."""

from neuralplay.experiment.project import Project

MAX_STEPS = 500
# With the current project's history, which may grow to history.MAX_BYTES, this stays under 256 MB.
MAX_BYTES = 150 * 2**20


class UndoStack:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.past: list[Project] = []
        self.future: list[Project] = []
        self._gesture: object = None

    def commit(self, project: Project, gesture: object = None) -> None:
        """Make a change that can be undone. Changes in a row with the same gesture are one step."""
        if project is self.project:
            return
        if gesture is None or gesture != self._gesture:
            self.past.append(self.project)
            self._forget_oldest()
        self._gesture = gesture
        self.amend(project)

    def amend(self, project: Project) -> None:
        """Add to the last step."""
        self.project = project
        self.future.clear()

    def annotate(self, project: Project) -> None:
        """Change the project without making a step, or losing those that can be redone."""
        self.project = project

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[Project], destination: list[Project]) -> None:
        if source:
            destination.append(self.project)
            self.project, self._gesture = source.pop(), None

    def _forget_oldest(self) -> None:
        """Steps share most of their checkpoints, and each counts for what the next one lacks."""
        del self.past[:-MAX_STEPS]
        total, newer = 0, None
        for age, project in enumerate(reversed(self.past)):
            total += project.history.nbytes_beyond(newer)
            if total > MAX_BYTES and age:
                del self.past[:-age]
                return
            newer = project.history
