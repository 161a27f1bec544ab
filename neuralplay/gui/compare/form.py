"""What to compare: the settings to vary, how many runs of how many epochs, and what counts as success."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget

from neuralplay.analysis.comparison.success import SCORES, Success, read_success
from neuralplay.analysis.comparison.summaries import ReadyQuestion, questions
from neuralplay.analysis.comparison.variants import Vary, count_variants
from neuralplay.errors import InputError
from neuralplay.gui.compare.varied import VariedSettings
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, check, push
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.text import Readout, label, tip
from neuralplay.text.numbers import read_count
from neuralplay.text.translation import _

USUAL = ""  # in place of the name of a score that success is judged by
SUGGESTED_VALUES = {"loss": "0.1", "accuracy": "95%"}


class FormValues(NamedTuple):
    """What the form asks for."""

    vary: Vary
    runs: int
    epochs: int
    success: Success | None
    same_data: bool


class CompareForm(QWidget):
    def __init__(
        self, start_or_stop: Callable[[], None], begin: Callable[[], None], ask: Callable[[ReadyQuestion | None], None]
    ) -> None:
        """Enter in a box calls `begin`. `ask` gets a ready question, or None for the playground's network."""
        super().__init__()
        self.varied = VariedSettings(self._show_count, begin)
        self.runs = _box(_("Runs"), _("How many runs of each variant. Each has its own seed."), begin)
        self.runs.textChanged.connect(self._show_count)
        self.epochs = _box(_("Epochs"), _("How long to train each run."), begin)
        explanation = _("A run succeeds at the first epoch when this holds.")
        self.success = Choice(explanation, _success_labels(), self._choose_success)
        self.success.setAccessibleName(_("Success"))
        self.success.setMinimumWidth(theme.px(110))
        self.success.setMaximumWidth(theme.px(190))
        self.success_value = _box(_("Value for success"), explanation, begin)
        self.success_value.hide()
        self.new_data = check(
            _("New data for each run"),
            _(
                "Each seed draws its own points and test rows. Otherwise it draws only the weights and the order of rows."
            ),
            lambda _on: None,
        )
        self._make_questions(ask)
        self.start = push(
            _("Start"), _("Train all the runs, or stop them where they are."), start_or_stop, primary=True
        )
        self.start.setMinimumWidth(theme.px(84))
        self.count = Readout(fitted=True)
        self.status = Readout(color=theme.colors.muted)

        top = row(column(self.varied.add, None), self.varied, column(self.questions, None))
        lengths = [label(_("Runs of each")), self.runs, label(_("Epochs")), self.epochs]
        success = [label(_("Success")), self.success, self.success_value]
        middle = row(*lengths, *success, self.new_data, None, self.start)
        middle.setStretchFactor(self.success, 99)  # it has its room before the gap does
        column(top, middle, row(self.count, self.status, spacing=12), parent=self)

    def fill(self, vary: Mapping[str, Sequence[str]], runs: int, epochs: int) -> None:
        self.varied.show_texts([(name, ", ".join(values)) for name, values in vary.items()])
        self.runs.setText(str(runs))
        self.epochs.setText(str(epochs))

    def fill_in_question(self, question: ReadyQuestion) -> None:
        self.fill(question.vary, question.runs, question.epochs)
        self.success.show_value(USUAL)
        self._suggest_success(USUAL)
        self.new_data.setChecked(not question.same_data)

    def show_subject(self, question: ReadyQuestion | None) -> None:
        """Tick the network that Start would run."""
        chosen = self._ready[question.title] if question else self._own_network
        for action in self._own_network, *self._ready.values():
            action.setChecked(action is chosen)

    def show_status(self, text: str, is_refusal: bool = False) -> None:
        """The tooltip has all of a text that is too long for the line."""
        self.status.setText(text)
        self.status.set_color(theme.colors.bad if is_refusal else theme.colors.muted)
        self.status.setToolTip(tip(text))

    def copy_from(self, other: "CompareForm") -> None:
        self.varied.show_texts(other.varied.texts())
        self.runs.setText(other.runs.text())
        self.epochs.setText(other.epochs.text())
        self.success.setCurrentIndex(other.success.currentIndex())
        self.success_value.setText(other.success_value.text())
        self.success_value.setHidden(other.success_value.isHidden())
        self.new_data.setChecked(other.new_data.isChecked())

    def read(self) -> FormValues:
        score = list(_success_labels())[self.success.currentIndex()]
        return FormValues(
            vary=self.varied.read(),
            runs=read_count(self.runs.text()),
            epochs=read_count(self.epochs.text()),
            success=None if score == USUAL else read_success(f"{score}:{self.success_value.text()}"),
            same_data=not self.new_data.isChecked(),
        )

    def _make_questions(self, ask: Callable[[ReadyQuestion | None], None]) -> None:
        self.questions = MenuButton(_("Ready questions"), _("Comparisons that are set up already."))
        menu = self.questions.options
        self._own_network = menu.addAction(_("The playground's network"), partial(ask, None))
        menu.addSeparator()
        self._ready = {}
        for question in questions().values():
            self._ready[question.title] = menu.addAction(_(question.title), partial(ask, question))
        for action in self._own_network, *self._ready.values():
            action.setCheckable(True)
        self.show_subject(None)

    def _choose_success(self, score: str) -> None:
        self._suggest_success(score)
        self.show_status(_("Press Start to judge the runs by this rule."))

    def _suggest_success(self, score: str) -> None:
        self.success_value.setVisible(score != USUAL)
        if score != USUAL:
            _split, measure = SCORES[score]
            self.success_value.setText(SUGGESTED_VALUES[measure])

    def _show_count(self) -> None:
        """What Start would run, or why it would refuse."""
        try:
            runs = read_count(self.runs.text())
            variants = count_variants(self.varied.read(), runs)
        except InputError as error:
            self.count.setText(str(error))
            return
        text = _("Variants: {variants:,}. Runs in all: {runs:,}.")
        self.count.setText(text.format(variants=variants, runs=variants * runs))


def _success_labels() -> dict[str, str]:
    return {
        USUAL: _("the usual rule"),
        "train_loss": _("training loss at most"),
        "validation_loss": _("validation loss at most"),
        "test_loss": _("test loss at most"),
        "train_accuracy": _("training accuracy at least"),
        "validation_accuracy": _("validation accuracy at least"),
        "test_accuracy": _("test accuracy at least"),
    }


def _box(name: str, explanation: str, entered: Callable[[], None]) -> QLineEdit:
    box = QLineEdit()
    box.setAccessibleName(name)
    box.setToolTip(tip(explanation))
    box.setFixedWidth(theme.px(64))
    box.returnPressed.connect(entered)
    return box
