"""What to compare: the settings to vary, and how many runs of how many epochs."""

from collections.abc import Callable, Sequence
from functools import partial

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

NOTHING = ""


class CompareForm(QWidget):
    def __init__(self, go: Callable[[], None], ask: Callable[[Question | None], None]) -> None:
        super().__init__()
        names = {NOTHING: _("nothing")} | {name: _(option.label) for name, option in OPTIONS.items() if name != "seed"}
        self._names = list(names)
        self.settings = [
            Choice(
                _("A setting to vary. Everything else stays as it is in the playground."),
                names,
                partial(self._suggest, place),
            )
            for place in (0, 1)
        ]
        self.values = [
            _box(_("Values"), _("The values to try, with commas between them."), 210, go) for _place in (0, 1)
        ]
        self.runs = _box(
            _("Runs"), _("How many runs of each variant. Each has its own seed, for its weights and its data."), 64, go
        )
        self.epochs = _box(_("Epochs"), _("How long to train each run."), 64, go)
        self.questions = MenuButton(_("Ready questions"), _("Comparisons that are set up already."))
        self._own_network = self.questions.options.addAction(_("The playground's network"), partial(ask, None))
        self.questions.options.addSeparator()
        self._ready = {}
        for question in questions().values():
            self._ready[question.title] = self.questions.options.addAction(_(question.title), partial(ask, question))
        self.show_subject(None)
        self.start = push(_("Start"), _("Train all the runs, or stop them where they are."), go, primary=True)
        self.start.setMinimumWidth(theme.px(84))
        for choice in self.settings:
            choice.setAccessibleName(_("Setting"))
            choice.setFixedWidth(theme.px(140))
        first = row(
            label(_("Vary")),
            self.settings[0],
            self.values[0],
            label(_("and")),
            self.settings[1],
            self.values[1],
            None,
            self.questions,
        )
        second = row(label(_("Runs of each")), self.runs, label(_("Epochs")), self.epochs, self.start, None)
        column(first, second, parent=self)
        self.second_row = second

    def fill(self, vary: dict[str, Sequence[str]], runs: int, epochs: int) -> None:
        for place, (name, values) in enumerate([*vary.items(), (NOTHING, []), (NOTHING, [])][:2]):
            self.settings[place].show_value(name)
            self.values[place].setText(", ".join(values))
            self.values[place].setEnabled(bool(name))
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

    def read(self) -> tuple[dict[str, list[str]], int, int]:
        chosen = (
            (self._names[choice.currentIndex()], box.text())
            for choice, box in zip(self.settings, self.values, strict=True)
        )
        vary = {name: split_values(text) for name, text in chosen if name}
        return vary, read_count(self.runs.text()), read_count(self.epochs.text())

    def _suggest(self, place: int, name: str) -> None:
        self.values[place].setText(OPTIONS[name].sample if name else "")
        self.values[place].setEnabled(bool(name))


def _box(name: str, explanation: str, width: int, entered: Callable[[], None]) -> QLineEdit:
    box = QLineEdit()
    box.setAccessibleName(name)
    box.setToolTip(tip(explanation))
    box.setFixedWidth(theme.px(width))
    box.returnPressed.connect(entered)
    return box
