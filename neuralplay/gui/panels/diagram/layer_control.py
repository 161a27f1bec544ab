"""The controls above one layer: how many neurons or filters it has, and the button of its menu."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame

from neuralplay.core.layers import Conv, Dense, Layer
from neuralplay.core.settings import MAX_FILTERS, MAX_NEURONS
from neuralplay.experiment.edits.layers import existing_layer, remove_neuron, set_layer
from neuralplay.experiment.project import Project
from neuralplay.gui.panels.diagram.layer_menu import fill_menu
from neuralplay.gui.panels.diagram.titles import LAYER_WORDS, activation_name, layer_title
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import holding, row
from neuralplay.gui.widgets.text import tip
from neuralplay.text.numbers import read_count
from neuralplay.text.translation import _

# From the widest to the narrowest: the count beside the activation; above it; the activation alone; the count alone.
Arrangement = Literal["wide", "stacked", "activation", "count"]


class Counting(NamedTuple):
    """What a layer's counter counts. Each of its buttons has a name and an explanation."""

    most: int
    name: str
    explanation: str
    fewer: tuple[str, str]
    more: tuple[str, str]


def _neurons() -> Counting:
    return Counting(
        MAX_NEURONS,
        _("Neurons"),
        _("How many neurons this layer has. Type any number."),
        (_("Remove a neuron"), _("Remove a neuron. The layer goes with its last one.")),
        (_("Add a neuron"), _("Add a neuron. Each one can draw one more line.")),
    )


def _filters() -> Counting:
    return Counting(
        MAX_FILTERS,
        _("Filters"),
        _("How many filters this layer has. Type any number."),
        (_("Remove a filter"), _("Remove a filter. The layer goes with its last one.")),
        (_("Add a filter"), _("Add a filter. Each one can look for one more pattern.")),
    )


LAYER_COUNTING: dict[type[Layer], Callable[[], Counting]] = {Dense: _neurons, Conv: _filters}


class LayerControl(QFrame):
    """The controls of whichever layer is at `index` in the network."""

    def __init__(self, session: Session, index: int, latest_frame: Callable[[], Frame]) -> None:
        super().__init__()
        self._latest_frame = latest_frame
        self._session = session
        self._index = index
        self._counting = _neurons()
        self.fewer = tool(*self._counting.fewer, partial(session.edit, self._fewer), "minus")
        self.more = tool(*self._counting.more, partial(session.edit, self._more), "plus")
        self.count = self._count_field()
        self.activation = MenuButton("", "", small=True)
        self.activation.options.aboutToShow.connect(self._fill_menu)
        self._counter = holding(row(None, self.fewer, self.count, self.more, None, spacing=0))
        self._box = row(self._counter, self.activation, spacing=0, margin=1, parent=self)
        self.can_count = False  # whether the number of neurons may be changed

    def display(self, frame: Frame, arrangement: Arrangement) -> None:
        layer = frame.network.layers[self._index]
        hidden = frame.hidden_controls
        is_output = self._index == len(frame.network.layers) - 1
        is_count_hidden = "neurons" in hidden or f"neurons{self._index + 1}" in hidden
        self.can_count = not is_output and not is_count_hidden
        self._counter.setVisible(self.can_count and arrangement in ("wide", "stacked"))
        is_removable = not is_output and "layers" not in hidden
        self.fewer.setEnabled(is_removable or layer.neurons > 1)
        self._name_counter(LAYER_COUNTING[type(layer)]())
        self.more.setEnabled(layer.neurons < self._counting.most)

        words = LAYER_WORDS[type(layer)]
        activation = activation_name(layer)
        settings = ", ".join([activation, *words.options(layer)])
        name = f"{layer_title(frame, self._index)}: {settings}"
        has_entries = self._is_count_in_menu or not {"activation", "layers", "locks"} <= hidden
        self.activation.setEnabled(has_entries)
        self.activation.setVisible(has_entries or "outline" not in hidden)
        texts = {"activation": activation, "count": str(layer.neurons)}
        self.activation.setText(texts.get(arrangement, words.settings(layer)))
        self.activation.setAccessibleName(name)
        self.activation.setToolTip(
            tip(name, _("This layer's menu. The activation turns each neuron's sum into its output."))
        )
        self.activation.setFont(theme.font(12 if arrangement == "wide" else 11))

        self._box.setDirection(
            QBoxLayout.Direction.LeftToRight if arrangement == "wide" else QBoxLayout.Direction.TopToBottom
        )
        self._box.activate()
        self.resize(self.sizeHint())

    def leaveEvent(self, event: QEvent) -> None:
        self._session.redraw()  # the columns have held still for the mouse

    def _name_counter(self, counting: Counting) -> None:
        self._counting = counting
        texts = (counting.fewer, counting.more, (counting.name, counting.explanation))
        for widget, (name, explanation) in zip((self.fewer, self.more, self.count), texts, strict=True):
            widget.setAccessibleName(name)
            widget.setToolTip(tip(explanation))

    @property
    def is_empty(self) -> bool:
        return self._counter.isHidden() and self.activation.isHidden()

    @property
    def _is_count_in_menu(self) -> bool:
        return self.can_count and self._counter.isHidden()

    def _count_field(self) -> Field:
        field = Field(self._counting.explanation, partial(self._session.edit, self._typed))
        field.setAccessibleName(self._counting.name)
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.setFixedWidth(theme.px(30))
        return field

    def _fill_menu(self) -> None:
        frame = self._latest_frame()
        if self._index >= len(frame.network.layers):
            return  # the layer has just gone
        counter = None
        if self._is_count_in_menu:
            counter = self._count_field()
            counter.setFixedWidth(theme.px(56))
            counter.show_value(self.count.text())
        fill_menu(self.activation.options, self._session, frame, self._index, counter)

    # These read the count when the edit is applied, so that quick clicks all count.

    def _more(self, project: Project) -> Project:
        neurons = existing_layer(project, self._index).neurons
        return set_layer(project, self._index, neurons=min(neurons + 1, self._counting.most))

    def _fewer(self, project: Project) -> Project:
        return remove_neuron(project, self._index, -1)  # the last one

    def _typed(self, project: Project, text: str) -> Project:
        return set_layer(project, self._index, neurons=read_count(text))
