"""Save as lesson: a title, some words and one goal."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from neuralplay.course.authoring import lesson_text
from neuralplay.course.goals import Reach
from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.formats.files import write_file
from neuralplay.gui.dialogs.asking import choose_file
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form
from neuralplay.gui.widgets.text import label, tip
from neuralplay.text.numbers import format_brief, read_count, read_number
from neuralplay.text.translation import _


class LessonDialog(QDialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Save as lesson"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._project, data = project, project.now.data
        self._is_split, self._is_regression = len(data.test.rows) > 0, data.table.is_regression
        self.title, self.words = QLineEdit(data.title), QPlainTextEdit(tabChangesFocus=True)
        self.words.setPlaceholderText(_("Tell your students what to try."))
        kinds = (
            {"loss": _("Loss at most")}
            if self._is_regression
            else {"accuracy": _("Accuracy at least (%)"), "loss": _("Loss at most")}
        )
        self._kinds = list(kinds)
        self.kind = Choice(_("It is measured on the test rows, if there are any."), kinds, self._suggest)
        self.level, self.limit = QLineEdit(), QLineEdit()
        self.limit.setPlaceholderText(_("no limit"))
        self.title.setToolTip(tip(_("Handed-in work is matched to its lesson by this title.")))
        self.words.setToolTip(tip(_("A blank line starts a paragraph, and **stars** make bold.")))
        self.level.setToolTip(tip(_("The figure that meets the goal.")))
        self.limit.setToolTip(tip(_("The most hidden neurons that a student may use, in all layers together.")))
        self.problem = label(wraps=True)
        self.problem.setStyleSheet(f"color: {theme.colors.bad}")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._choose_file)
        self.buttons.rejected.connect(self.reject)
        note = _(
            "Students start from the weights that your training began from. If your present weights meet the goal, they are its solution; "
            "if not, it has none. You can add steps and goals in any text editor."
        )
        fields = (
            (_("Title"), self.title),
            (_("Text"), self.words),
            (_("Goal"), self.kind),
            (_("Level"), self.level),
            (_("Neurons"), self.limit),
        )
        column(label(note, muted=True, wraps=True), form(*fields), self.problem, self.buttons, margin=12, parent=self)
        self._suggest(self._kinds[0])
        self.resize(theme.px(460), theme.px(380))

    def _suggest(self, kind: str) -> None:
        loss = self._project.history.curve[-1, 1 + self._is_split] if len(self._project.history.curve) else 0.05
        self.level.setText(("95" if self._is_split else "100") if kind == "accuracy" else format_brief(1.5 * loss, 2))

    def _goal(self) -> Reach:
        level = read_number(self.level.text().removesuffix("%"))
        least: dict[str, float] = {}
        limits: dict[str, float] = {}
        if self._kinds[self.kind.currentIndex()] == "accuracy":
            if not 0 < level <= 100:
                raise InputError(_("An accuracy lies between 0 and 100%."))
            text = _("Reach a test accuracy of {level}%") if self._is_split else _("Reach an accuracy of {level}%")
            least["test_accuracy" if self._is_split else "accuracy"] = level / 100
        else:
            text = (
                _("Get the test loss down to {level}") if self._is_split else _("Get the training loss down to {level}")
            )
            limits["test_loss" if self._is_split else "train_loss"] = level
        text = text.format(level=format_brief(level))
        if self.limit.text().strip():
            limits["neurons"] = count = read_count(self.limit.text())
            text = _("{goal}, with at most {count} hidden neurons").format(goal=text, count=count)
        return Reach(text=text, at_least=least, at_most=limits)

    def _choose_file(self) -> None:
        choose_file(self, self.windowTitle(), [_("Lessons (*.toml)")], self._write, Path("lesson.toml"), saving=True)

    def _write(self, path: Path) -> None:
        try:
            text = lesson_text(self._project, self.title.text(), self.words.toPlainText(), self._goal())
            write_file(path, text.encode())
            self.accept()
        except InputError as error:
            self.problem.setText(str(error))
