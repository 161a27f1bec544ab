"""What to compare: the settings to vary, and how many runs of how many epochs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget

from neuralplay.analysis.comparison.summaries import Question, questions
from neuralplay.experiment.edits.options import OPTIONS, split_values
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, push
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.text import label, tip
from neuralplay.text.numbers import read_count
from neuralplay.text.translation import _

NOTHING = ""  # in place of a setting's name
MOST_VARIED = 2  # settings in one comparison


class FormValues(NamedTuple):
    """What the form asks for."""

    vary: dict[str, list[str]]  # the values to try, by the setting's name
    runs: int
    epochs: int


class CompareForm(QWidget):
    def __init__(self, go: Callable[[], None], ask: Callable[[Question | None], None]) -> None:
        """`go` starts or stops the runs. `ask` gets a ready question, or None for the playground's network."""
        super().__init__()
        labels = _setting_labels()
        self._names = list(labels)
        self.settings: list[Choice] = []
        self.values: list[QLineEdit] = []  # a box for each of the settings
        for index in range(MOST_VARIED):
            explanation = _("A setting to vary. Everything else stays as it is in the playground.")
            choice = Choice(explanation, labels, partial(self._suggest, index))
            choice.setAccessibleName(_("Setting"))
            choice.setFixedWidth(theme.px(140))
            self.settings.append(choice)
            self.values.append(_box(_("Values"), _("The values to try, with commas between them."), 210, go))
        self.runs = _box(
            _("Runs"), _("How many runs of each variant. Each has its own seed, for its weights and its data."), 64, go
        )
        self.epochs = _box(_("Epochs"), _("How long to train each run."), 64, go)
        self._make_questions(ask)
        self.start = push(_("Start"), _("Train all the runs, or stop them where they are."), go, primary=True)
        self.start.setMinimumWidth(theme.px(84))

        first_setting = [label(_("Vary")), self.settings[0], self.values[0]]
        second_setting = [label(_("and")), self.settings[1], self.values[1]]
        top = row(*first_setting, *second_setting, None, self.questions)
        self._bottom = row(label(_("Runs of each")), self.runs, label(_("Epochs")), self.epochs, self.start, None)
        column(top, self._bottom, parent=self)

    def add_status(self, status: QWidget) -> None:
        """Give it the room beside the Start button."""
        self._bottom.insertWidget(self._bottom.indexOf(self.start) + 1, status, stretch=99)

    def fill(self, vary: dict[str, Sequence[str]], runs: int, epochs: int) -> None:
        names = list(vary)
        for index in range(MOST_VARIED):
            name = names[index] if index < len(names) else NOTHING
            self.settings[index].show_value(name)
            self.values[index].setText(", ".join(vary.get(name, [])))
            self.values[index].setEnabled(name != NOTHING)
        self.runs.setText(str(runs))
        self.epochs.setText(str(epochs))

    def show_subject(self, question: Question | None) -> None:
        """Tick the network that Start would run."""
        chosen = self._ready[question.title] if question else self._own_network
        for action in self._own_network, *self._ready.values():
            action.setCheckable(True)
            action.setChecked(action is chosen)

    def copy(self, other: "CompareForm") -> None:
        for mine, theirs in zip(self.settings, other.settings, strict=True):
            mine.setCurrentIndex(theirs.currentIndex())
        for box, typed in zip(self.findChildren(QLineEdit), other.findChildren(QLineEdit), strict=True):
            box.setText(typed.text())
            box.setEnabled(typed.isEnabled())

    def read(self) -> FormValues:
        vary = {}
        for choice, box in zip(self.settings, self.values, strict=True):
            name = self._names[choice.currentIndex()]
            if name != NOTHING:
                vary[name] = split_values(box.text())
        return FormValues(vary, read_count(self.runs.text()), read_count(self.epochs.text()))

    def _make_questions(self, ask: Callable[[Question | None], None]) -> None:
        self.questions = MenuButton(_("Ready questions"), _("Comparisons that are set up already."))
        menu = self.questions.options
        self._own_network = menu.addAction(_("The playground's network"), partial(ask, None))
        menu.addSeparator()
        self._ready = {}
        for question in questions().values():
            self._ready[question.title] = menu.addAction(_(question.title), partial(ask, question))
        self.show_subject(None)

    def _suggest(self, index: int, name: str) -> None:
        """Fill in some values for the setting that has just been chosen."""
        self.values[index].setText("" if name == NOTHING else OPTIONS[name].sample)
        self.values[index].setEnabled(name != NOTHING)


def _setting_labels() -> dict[str, str]:
    labels = {NOTHING: _("nothing")}
    for name, option in OPTIONS.items():
        if name != "seed":  # which differs from run to run in any case
            labels[name] = _(option.label)
    return labels


def _box(name: str, explanation: str, width: int, entered: Callable[[], None]) -> QLineEdit:
    box = QLineEdit()
    box.setAccessibleName(name)
    box.setToolTip(tip(explanation))
    box.setFixedWidth(theme.px(width))
    box.returnPressed.connect(entered)
    return box
