"""The controls above one layer: how many neurons it has, and its activation."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame

from neuralplay.core.activations import ACTIVATIONS
from neuralplay.core.layers import Dense, Layer
from neuralplay.core.settings import MAX_NEURONS
from neuralplay.experiment.edits.layers import layer_at, remove_layer, remove_neuron, set_layer
from neuralplay.experiment.project import Project
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, tool
from neuralplay.gui.widgets.fields import Field
from neuralplay.gui.widgets.layout import holding, row
from neuralplay.text.numbers import read_count
from neuralplay.text.translation import _


class LayerControl(QFrame):
    """The controls of whichever layer is at `index` in the network."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__()
        self._session = session
        self._index = index
        self.fewer = tool(
            _("Remove a neuron"),
            _("Remove a neuron. The layer goes with its last one."),
            partial(session.edit, self._fewer),
            "minus",
        )
        self.more = tool(
            _("Add a neuron"),
            _("Add a neuron. Each one can draw one more line."),
            partial(session.edit, self._more),
            "plus",
        )
        self.count = Field(_("How many neurons this layer has. Type any number."), partial(session.edit, self._typed))
        self.count.setAccessibleName(_("Neurons"))
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.setFixedWidth(theme.px(30))
        self.activation = MenuButton("", _("The activation turns each neuron's sum into its output."), small=True)
        self.activation.setAccessibleName(_("Activation"))
        self.activation.options.aboutToShow.connect(self._fill_menu)
        self._counter = holding(row(None, self.fewer, self.count, self.more, None, spacing=0))
        self._box = row(self._counter, self.activation, spacing=0, margin=1, parent=self)
        self._layer: Layer = Dense()
        self._is_output = False
        self._removable = False

    def display(self, layer: Layer, is_output: bool, hidden_controls: frozenset[str], stacked: bool) -> None:
        """With `stacked`, the activation goes under the count of neurons, and not beside it."""
        self._layer = layer
        self._is_output = is_output
        is_count_hidden = "neurons" in hidden_controls or f"neurons{self._index + 1}" in hidden_controls
        self._counter.setVisible(not is_output and not is_count_hidden)
        self.activation.setEnabled("activation" not in hidden_controls)  # it still says which one is in use
        self._removable = not is_output and "layers" not in hidden_controls
        self.fewer.setEnabled(self._removable or layer.neurons > 1)
        self.more.setEnabled(layer.neurons < MAX_NEURONS)
        self.activation.setText(_(ACTIVATIONS[layer.activation].label))
        self.activation.setFont(theme.font(11 if stacked else 12))
        self._box.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)
        self._box.activate()
        self.resize(self.sizeHint())

    def _fill_menu(self) -> None:
        menu = self.activation.options
        edit = self._session.edit
        menu.clear()
        for name, activation in ACTIVATIONS.items():
            if activation.is_joint and not self._is_output:
                continue
            action = menu.addAction(_(activation.label), partial(edit, set_layer, self._index, activation=name))
            action.setCheckable(True)
            action.setChecked(name == self._layer.activation)
        if self._removable:
            menu.addSeparator()
            menu.addAction(_("Remove this layer"), partial(edit, remove_layer, self._index))

    # These read the count when the edit is applied, so that quick clicks all count.

    def _more(self, project: Project) -> Project:
        neurons = layer_at(project, self._index).neurons
        return set_layer(project, self._index, neurons=min(neurons + 1, MAX_NEURONS))

    def _fewer(self, project: Project) -> Project:
        return remove_neuron(project, self._index, -1)  # the last one

    def _typed(self, project: Project, text: str) -> Project:
        return set_layer(project, self._index, neurons=read_count(text))
