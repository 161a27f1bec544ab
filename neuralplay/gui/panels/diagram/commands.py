"""What the keyboard and the right button do to neurons and weights, however the network is drawn."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from neuralplay.experiment.edits.filters import filter_params, set_filter_frozen
from neuralplay.experiment.edits.layers import remove_neuron
from neuralplay.experiment.edits.weights import add_to_weight, set_cut, set_frozen
from neuralplay.experiment.state import INPUTS, Node
from neuralplay.experiment.weight import Weight, is_filter
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState
from neuralplay.text.translation import _

NUDGES = {"+": 0.1, "=": 0.1, "-": -0.1}  # what each key adds to the selected weight


class KeyMove(NamedTuple):
    """How far a key moves the selection."""

    layers: int = 0
    neurons: int = 0


KEY_MOVES: dict[int, KeyMove] = {
    Qt.Key.Key_Left: KeyMove(layers=-1),
    Qt.Key.Key_Right: KeyMove(layers=1),
    Qt.Key.Key_Up: KeyMove(neurons=-1),
    Qt.Key.Key_Down: KeyMove(neurons=1),
    Qt.Key.Key_PageUp: KeyMove(neurons=-8),
    Qt.Key.Key_PageDown: KeyMove(neurons=8),
}


def press_key(session: Session, frame: Frame, event: QKeyEvent) -> bool:
    """Whether the key means anything here."""
    move = KEY_MOVES.get(event.key())
    if move and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        sources = frame.network.weight_count(frame.view.selected.layer) + 1  # and the bias
        session.change_view(partial(_with_next_source, move.neurons, sources))
    elif event.text() in NUDGES:
        _nudge_selected(session, frame, NUDGES[event.text()])
    elif move:
        session.change_view(partial(_with_next_neuron, move))
    elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
        _delete_selected(session, frame)
    else:
        return False
    return True


def offer(
    canvas: QWidget, session: Session, frame: Frame, node: Node | None, weight: Weight | None, at: QPoint
) -> None:
    """Open a menu of what can be done to a neuron, a weight or both."""
    menu = QMenu(canvas)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if node and node.layer != INPUTS:
        _add_neuron_actions(menu, session, frame, node)
    if weight:
        _add_weight_actions(menu, session, frame, frame.network.index(*weight))
    if menu.isEmpty():
        menu.close()
    else:
        menu.popup(at)


def _add_neuron_actions(menu: QMenu, session: Session, frame: Frame, node: Node) -> None:
    if is_filter(frame.network, node) and "locks" not in frame.hidden_controls:
        is_frozen = bool(frame.now.frozen[filter_params(frame.network, node)].all())
        text = _("Let this filter learn") if is_frozen else _("Freeze this filter")
        menu.addAction(text, lambda: session.edit(set_filter_frozen, node, not is_frozen))
    if _can_remove(frame, node):
        text = _("Remove this filter") if is_filter(frame.network, node) else _("Remove this neuron")
        menu.addAction(text, lambda: session.edit(remove_neuron, node.layer, node.neuron))


def _add_weight_actions(menu: QMenu, session: Session, frame: Frame, param: int) -> None:
    is_cut = bool(frame.now.is_cut[param])
    text = _("Restore this weight") if is_cut else _("Cut this weight")
    menu.addAction(text, lambda: session.edit(set_cut, param, not is_cut))
    is_frozen = bool(frame.now.frozen[param])
    text = _("Let this weight learn") if is_frozen else _("Freeze this weight")
    menu.addAction(text, lambda: session.edit(set_frozen, param, not is_frozen))


def _nudge_selected(session: Session, frame: Frame, amount: float) -> None:
    """Add to the selected weight or, if none is selected, to the selected neuron's bias."""
    layer, neuron = frame.view.selected
    source = frame.view.source
    if source is None:
        source = frame.network.weight_count(layer)  # the bias comes after the last weight
    param = frame.network.index(layer, neuron, source)
    session.edit(add_to_weight, param, amount)


def _delete_selected(session: Session, frame: Frame) -> None:
    """Cut the selected weight or, if none is selected, remove the selected neuron."""
    view = frame.view
    layer, neuron = view.selected
    if view.source is not None:
        session.edit(set_cut, frame.network.index(layer, neuron, view.source), True)
    elif _can_remove(frame, view.selected):
        session.edit(remove_neuron, layer, neuron)


def _can_remove(frame: Frame, node: Node) -> bool:
    is_in_hidden_layer = node.layer != INPUTS and not frame.now.is_output(node)
    return is_in_hidden_layer and "neurons" not in frame.hidden_controls


# These start from the view as it is when they are applied, so that quick presses all count.


def _with_next_source(step: int, source_count: int, view: ViewState) -> ViewState:
    if view.source is None:
        return replace(view, source=0)
    return replace(view, source=(view.source + step) % source_count)


def _with_next_neuron(move: KeyMove, view: ViewState) -> ViewState:
    layer, neuron = view.selected
    return replace(view, selected=Node(layer + move.layers, neuron + move.neurons), source=None)
