"""Which of the Layers view's plots are on show, and when they are worked out."""

from functools import partial

from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QWidget

from neuralplay.analysis.layer_statistics import Snapshot, Trend, snapshot, trend
from neuralplay.analysis.signals import FEWEST_PASS_ROWS
from neuralplay.core.layers import Layer
from neuralplay.experiment.scoring import has_long_epochs
from neuralplay.gui.panels.layers.histograms import ActivationHistograms, DeltaHistograms
from neuralplay.gui.panels.layers.trends import ActivationTrend, DeltaTrend, IdleTrend
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton
from neuralplay.gui.widgets.figures import Figure, FigurePart
from neuralplay.gui.widgets.layout import column, holding, row
from neuralplay.gui.widgets.panel import Panel
from neuralplay.text.translation import _

ROOMY_WIDTH = 700  # pixels. With this much room, all of the plots are shown at once.
ROOMY_HEIGHT = 400
QUICK_PASS = 5e-4  # seconds. A slower pass is left to the worker.
FRAMES_PER_SNAPSHOT = 6  # in training
TREND_SECONDS = 0.008  # for each of the worker's turns


class LayersPanel(Panel):
    name = "gradients"

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Layers"))

    def build(self) -> None:
        self.activations = ActivationHistograms()
        self.deltas = DeltaHistograms()
        self.trends = [ActivationTrend(), DeltaTrend(), IdleTrend()]
        self._histograms = holding(column(self.activations, self.deltas, spacing=4))
        self._along_epochs = holding(column(*self.trends, spacing=4))
        layout = row(self._histograms, self._along_epochs, spacing=theme.px(20), parent=self)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        for plot in self.activations, self.deltas:
            plot.box.sigResized.connect(self.session.redraw)

        self.chooser = MenuButton(_("Show"), _("The layers as they are now, or along the epochs."), small=True)
        titles = [_("Histograms"), _("Activations by epoch"), _("δ by epoch"), _("Dead or saturated by epoch")]
        self._choices: list[QWidget] = [self._histograms, *self.trends]
        group = QActionGroup(self)
        for index, title in enumerate(titles):
            action = group.addAction(title)
            action.setCheckable(True)
            action.triggered.connect(partial(self._choose, index))
        self.chooser.options.addActions(group.actions())
        row(None, self.chooser, parent=self.header)

        self._frames_waited = 0
        self._trend = Trend({}, is_complete=True)

    def display(self, frame: Frame) -> None:
        is_roomy = self.width() >= theme.px(ROOMY_WIDTH) and self.height() >= theme.px(ROOMY_HEIGHT)
        if self.changed("plots", is_roomy, frame.view.layers_plot, frame.hidden_controls):
            self._arrange(is_roomy, frame.view.layers_plot, frame.hidden_controls)
        if self._histograms.isVisible():
            self._display_histograms(frame)
        if self._along_epochs.isVisible():
            self._display_trends(frame)

    def figure(self, frame: Frame) -> Figure:
        plots = [self.activations, self.deltas, *self.trends]
        return Figure(_("Activations and δ by layer"), [FigurePart.of(plot) for plot in plots if plot.isVisible()])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.session.redraw()

    def _choose(self, index: int, _checked: bool = True) -> None:
        self.session.set_view(layers_plot=index)

    def _arrange(self, is_roomy: bool, chosen: int, hidden_controls: frozenset[str]) -> None:
        """A lesson may keep back the activations' histograms, and the plots along the epochs."""
        has_trends = "layer_trends" not in hidden_controls
        if not has_trends:
            shown = [self._histograms]
        elif is_roomy:
            shown = self._choices
        else:
            shown = [self._choices[chosen]]
        self.chooser.options.actions()[chosen].setChecked(True)
        self.chooser.setVisible(has_trends and not is_roomy)
        self.activations.setVisible("layer_outputs" not in hidden_controls)
        for widget in self._choices:
            widget.setVisible(widget in shown)
        self._along_epochs.setVisible(any(plot in shown for plot in self.trends))

    def _display_histograms(self, frame: Frame) -> None:
        self._frames_waited += 1
        if frame.playing and self._frames_waited < FRAMES_PER_SNAPSHOT:
            return
        if not self.changed("now", frame.now, self.activations.box.size(), self.deltas.box.size()):
            return
        self._frames_waited = 0
        show = partial(self._show_snapshot, frame.network.layers)
        if FEWEST_PASS_ROWS * frame.network.cost < QUICK_PASS:
            show(snapshot(frame.now))
        else:
            self.session.query(self._histograms, partial(snapshot, frame.now), show)

    def _show_snapshot(self, layers: tuple[Layer, ...], measured: Snapshot) -> None:
        if layers == self.frame.network.layers:  # an edit may have overtaken the worker
            self.activations.show_layers(layers, measured)
            self.deltas.show_layers(measured)

    def _display_trends(self, frame: Frame) -> None:
        history = frame.project.history
        if self.changed("history", history, frame.network.layout.blocks, frame.view.selected.layer):
            self._ask_for_trend()
        rewound_to = frame.now.epoch if frame.now.position < history.end else None
        if self.changed("epoch", rewound_to):
            for plot in self.trends:
                plot.show_epoch(rewound_to)

    def _ask_for_trend(self) -> None:
        work = partial(trend, self.frame.project, self._trend.summaries, TREND_SECONDS)
        self.session.query(self._along_epochs, work, self._show_trend)

    def _show_trend(self, measured: Trend) -> None:
        self._trend = measured
        last_layer = measured.stacked.mean.shape[1] - 1
        selected = min(max(self.frame.view.selected.layer, 0), last_layer)
        for plot in self.trends:
            plot.has_long_epochs = has_long_epochs(self.frame.now)
            plot.show_trend(measured, selected)
        if not measured.is_complete:
            self._ask_for_trend()
