"""The Slope view: its plot, the controls beside it, and the step downhill."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.loss_curve import LossCurve, Subject, loss_curve, step_downhill
from neuralplay.analysis.samples import has_loss, row_on_show
from neuralplay.core.arrays import Span
from neuralplay.experiment.edits.settings import set_learning
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.project import Project
from neuralplay.experiment.weight import weight_name
from neuralplay.gui.panels.slope.painting import paint_markers
from neuralplay.gui.panels.slope.working import working_lines
from neuralplay.gui.plotting.axis import round_span
from neuralplay.gui.plotting.items import Curve
from neuralplay.gui.plotting.plot import Drawing, Plot
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import push
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.nudging import NudgeChoice, WeightChoice
from neuralplay.gui.widgets.panel import Panel
from neuralplay.gui.widgets.text import Working, label
from neuralplay.text.numbers import format_brief, read_number
from neuralplay.text.translation import _

SIDE_WIDTH = 226
AXIS_WIDTH = 68  # one weight may move the loss very little, and then its numbers are long
LARGE_PANEL = 1100  # pixels wide. In such a panel the arithmetic is larger.
LARGE_ZOOM = 1.5
ROOMY_PANEL = 800  # and it is a little larger in such a one, if a lesson's step is about it
LESSON_ZOOM = 1.25
SIDE_PARTS = frozenset({"slope_choices", "slope_nudge", "slope_step"})  # a lesson may hide any of them
RATES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
SECONDS_IN_TRAINING = 0.01  # to spend on a curve
SECONDS_AT_REST = 0.25


class SlopePanel(Panel):
    name = "slope"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Slope"))
        self.curve: LossCurve | None = None

    def wanted(self, frame: Frame) -> bool:
        return has_loss(frame.now)

    def build(self) -> None:
        explanation = _("The loss E as one weight changes and the rest stay as they are. Drag to move the weight.")
        self.plot = Plot(_("Loss against one weight"), explanation)
        self.plot.on_drag(self._drag)
        self.plot.add_grid()
        self.plot.left.describe(_("loss E"))
        self.plot.left.setWidth(theme.px(AXIS_WIDTH))
        self._line = Curve(self.plot, theme.colors.ink, 2.2, cached=True)
        self._markers = Drawing(self.plot)
        self._side = self._make_side()
        row(self.plot, self._side, spacing=10, parent=self).setStretch(0, 1)

    def display(self, frame: Frame) -> None:
        hidden = frame.hidden_controls
        if self.changed("parts", hidden):
            self._side.setVisible(not SIDE_PARTS.issubset(hidden))
        zoom = self._zoom(frame)
        if self.changed("zoom", zoom):
            self._side.setFixedWidth(theme.px(SIDE_WIDTH * zoom))
            self.working.setFont(theme.font(12 * zoom))
        self.weight.display(frame)
        self.nudge.display(frame)
        self.rows.show_value(frame.view.one_sample)
        rate = frame.now.learning.rate
        self.rate.show_value(rate, format_brief(rate))
        subject = self._subject(frame)
        is_dragged = self.plot.gesture is not None
        if self.changed("curve", frame.now, subject, frame.view.nudge, is_dragged):
            work = partial(loss_curve, frame.now, subject, frame.view.nudge, self.curve, holds_still=is_dragged)
            self.session.query(self, work, self._arrived)
        hidden_by_lesson = frame.lesson.secrets, frame.lesson.withheld, hidden
        if self.curve and self.changed("shown", self.curve, zoom, frame.view.decimals, hidden_by_lesson):
            self._show(frame, self.curve)

    def figure(self, frame: Frame) -> Figure:
        title = _("The loss against {weight}").format(weight=weight_name(frame.network, frame.view.weight))
        return Figure(title, [FigurePart.of(self.plot)])

    def _zoom(self, frame: Frame) -> float:
        if self.width() > theme.px(LARGE_PANEL):
            return LARGE_ZOOM
        is_roomy = self.name in frame.project.look.panels and self.width() > theme.px(ROOMY_PANEL)
        return LESSON_ZOOM if is_roomy else 1

    def _make_side(self) -> QWidget:
        self.weight = WeightChoice(self.session)
        self.rows = Choice(
            _("What the loss is measured on."), {False: _("All data"), True: _("One sample")}, self._measure_on
        )
        self.rows.setAccessibleName(_("Measured on"))
        self.nudge = NudgeChoice(self.session)
        self.working = Working()
        self.rate = Choice(
            _("The learning rate α, by which the slope is multiplied to give the step."),
            {rate: format_brief(rate) for rate in RATES},
            lambda rate: self.session.edit(set_learning, rate=rate),
            partial(self.session.edit, _set_typed_rate),
        )
        self.rate.setAccessibleName(_("Learning rate"))
        self.step = push(_("Step downhill"), _("Move this weight alone, by −α × slope."), self._step, primary=True)
        nudge_label = label(_("Nudge it by"), muted=True)
        rate_label = label("α", muted=True)
        self.controls = {
            "slope_choices": [self.weight, self.rows],
            "slope_nudge": [nudge_label, self.nudge],
            "slope_step": [rate_label, self.rate, self.step],
        }
        return holding(
            column(
                row(self.weight, self.rows),
                row(nudge_label, None, self.nudge),
                self.working,
                None,
                row(rate_label, self.rate, self.step),
                spacing=4,
            )
        )

    def _subject(self, frame: Frame) -> Subject:
        view = frame.view
        if view.one_sample:
            return Subject(view.weight, row_on_show(frame.data, view.probe, view.cursor).row, SECONDS_AT_REST)
        is_filter_dragged = frame.held is not None and bool(frame.network.convolutions)  # each move waits for a curve
        is_hurried = frame.playing or is_filter_dragged
        return Subject(view.weight, None, SECONDS_IN_TRAINING if is_hurried else SECONDS_AT_REST)

    def _arrived(self, curve: LossCurve) -> None:
        self.curve = curve

    def _show(self, frame: Frame, curve: LossCurve) -> None:
        name = weight_name(curve.state.network, curve.subject.weight)
        if self.changed("name", name):
            self.plot.bottom.describe(name)
        self.plot.show_range(curve.span, _loss_span(curve))
        self._line.show_line(curve.ws, curve.losses)
        self._markers.draw(partial(paint_markers, frame, curve))
        awaits_prediction = "step" in frame.lesson.withheld
        self.step.setEnabled(curve.slope.gradient != 0 and not awaits_prediction)
        self.rate.setEnabled(not awaits_prediction)  # the ring would show where another rate lands
        self.working.write(working_lines(frame, curve), refit=not frame.playing)

    def _measure_on(self, one_sample: bool) -> None:
        self.session.set_view(one_sample=one_sample)

    def _drag(self, w: float, _loss: float) -> None:
        if self.curve:
            low, high = self.curve.span
            param = self.frame.network.index(*self.frame.view.weight)
            self.session.drag(set_weight, param, round(min(max(w, low), high), 3), gesture=self.plot.gesture)

    def _step(self) -> None:
        self.session.edit(step_downhill, self._subject(self.frame))


def _set_typed_rate(project: Project, text: str) -> Project:
    return set_learning(project, rate=read_number(text))


def _loss_span(curve: LossCurve) -> Span:
    """A loss is never below 0, but a little room there keeps the point whole."""
    losses = curve.losses[np.isfinite(curve.losses)]
    if not len(losses):
        return 0, 1
    low, high = round_span(float(losses.min()), float(losses.max()), room=0.08)
    return max(low, -0.06 * high), high
