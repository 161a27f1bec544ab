"""The window's part of a move: doing it to the window, and reading it from the window."""

from typing import Any, NamedTuple

import numpy as np

from neuralplay.core.settings import ActivationName
from neuralplay.course.lessons import OPTIONAL, PANELS, shown_as
from neuralplay.course.moves import Move
from neuralplay.data.dataset import Dataset
from neuralplay.experiment.state import Node
from neuralplay.gui.plotting import ink
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.playback import Pacing
from neuralplay.gui.session.session import Session
from neuralplay.gui.session.view_state import ViewState


class ViewSettings(NamedTuple):
    """The parts of the view that a step sets, and that would outlast its project."""

    threshold: bool = ViewState.threshold
    overlays: tuple[ActivationName, ...] = ViewState.overlays
    decimals: int = ViewState.decimals
    nudge: float = ViewState.nudge
    one_sample: bool = ViewState.one_sample
    viewed_layer: int | None = ViewState.viewed_layer
    paragraph: str = ViewState.paragraph


def settings_in(view: ViewState) -> ViewSettings:
    return ViewSettings(*(getattr(view, name) for name in ViewSettings._fields))


def arrange(session: Session, move: Move) -> None:
    """Do to the window what a move says. A lesson counts from 1, and the window from 0."""
    view: dict[str, object] = {
        "threshold": move.threshold,
        "overlays": move.overlays,
        "decimals": move.decimals,
        "nudge": move.nudge,
        "one_sample": move.one_sample,
        "viewed_layer": None if move.viewed_layer is None else move.viewed_layer - 1,
        "paragraph": move.code,
        "viewport": move.zoom,
    }
    if move.source:
        view["source"] = move.source - 1
    if move.select:
        view["selected"] = Node(*_from_zero(move.select))
    if move.axes:
        view["axes"] = _from_zero(move.axes)
    if move.cell:
        view["place"] = _from_zero(move.cell)
    is_probe_set_by_cursor = session.cursor and move.step
    probe = _probe_of(move, session.project.now.data)
    if probe and len(probe) == len(session.view.probe) and not is_probe_set_by_cursor:
        view["probe"] = probe
    session.set_view(**{name: value for name, value in view.items() if value is not None})
    if move.unit:
        session.set_pacing(unit=move.unit)
    if move.speed is not None:
        session.set_pacing(speed=move.speed or None)  # a lesson writes 0 for flat out
    for tab in move.tabs:
        session.reveal(tab)


def present_view(frame: Frame) -> Move:
    """All that a goal may ask of the window."""
    view = frame.view
    return Move(probe=view.probe, threshold=view.threshold, overlays=view.overlays, nudge=view.nudge)


def changed_view(frame: Frame, open_tabs: tuple[str, ...]) -> Move:
    """The move from the view that a step opens with to this one."""
    view = frame.view
    usual = ViewState.first(frame.now)
    parts: dict[str, tuple[Any, Any]] = {  # each as a lesson has it, and as it is without being told
        "threshold": (view.threshold, usual.threshold),
        "overlays": (view.overlays, usual.overlays),
        "decimals": (view.decimals, usual.decimals),
        "nudge": (view.nudge, usual.nudge),
        "one_sample": (view.one_sample, usual.one_sample),
        "viewed_layer": (None if view.viewed_layer is None else view.viewed_layer + 1, None),
        "zoom": (view.viewport, usual.viewport),
        "select": (_from_one(view.selected), _from_one(usual.selected)),
        "axes": (_from_one(view.axes), _from_one(usual.axes)),
        "cell": (view.place and _from_one(view.place), None),
        "source": (None if view.source is None else view.source + 1, None),
        "unit": (frame.pacing.unit, Pacing().unit),
        "speed": (frame.pacing.speed or 0, Pacing().speed),
        "tab": (open_tabs[0] if len(open_tabs) == 1 else open_tabs, ()),
    }
    changes = {name: value for name, (value, default) in parts.items() if value != default}
    if view.probe != usual.probe and view.cursor is None:
        changes |= _naming_probe(view.probe, frame.data)
    return Move().but(**changes)


def shown_controls(frame: Frame) -> tuple[str, ...]:
    """As a step's `show` has them."""
    return shown_as(OPTIONAL.difference(frame.project.look.hidden_controls))


def lone_panels(frame: Frame) -> tuple[str, ...]:
    """Those that have the window to themselves, if any do."""
    return (frame.view.enlarged,) if frame.view.enlarged in PANELS else frame.project.look.panels


def _probe_of(move: Move, data: Dataset) -> tuple[float, ...] | None:
    if move.draw and move.can_show_picture(data):
        return move.probe_in(data, ink.rasterised([np.array(stroke) for stroke in move.draw], ink.style_of(data)))
    return move.probe_in(data)


def _naming_probe(probe: tuple[float, ...], data: Dataset) -> dict[str, Any]:
    """A test picture goes by its number."""
    if data.table.heading.picture:
        is_same = (data.values[data.split.test] == np.array(probe, dtype=np.float32)).all(axis=1)
        if is_same.any():
            return {"test_picture": int(is_same.argmax()) + 1}
    return {"probe": probe}


def _from_zero(pair: tuple[int, int]) -> tuple[int, int]:
    return pair[0] - 1, pair[1] - 1


def _from_one(pair: tuple[int, int]) -> tuple[int, int]:
    return pair[0] + 1, pair[1] + 1
