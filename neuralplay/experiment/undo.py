"""The current project, with undo and redo."""

from neuralplay.experiment.project import Project

MAX_STEPS = 500
# With the current project's history, which may grow to history.MAX_BYTES, this stays under 256 MB.
MAX_BYTES = 150 * 2**20


class UndoStack:
    """`past` holds the projects that Undo goes back to, and `future` those for Redo. In each, the nearest is last."""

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
            self.project = source.pop()
            self._gesture = None

    def _forget_oldest(self) -> None:
        """Keep the past within its limits. The newest step always stays.

        Steps share most of their checkpoints, so each counts only for those that the next one lacks.
        """
        del self.past[:-MAX_STEPS]
        total = 0
        newer = None
        for age, project in enumerate(reversed(self.past)):
            total += project.history.nbytes_beyond(newer)
            if total > MAX_BYTES and age > 0:
                del self.past[:-age]
                return
            newer = project.history
