"""What Slope and Chain both offer: the choice of a weight and of a nudge, and a word on what is measured."""

from neuralplay.analysis.samples import ProbedRow, one_sample
from neuralplay.course.moves import check_nudge
from neuralplay.errors import InputError
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.weight import Weight, listed_weights, weight_name
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.fields import Choice
from neuralplay.text.numbers import format_brief, read_number
from neuralplay.text.translation import _

NUDGES = (1, 0.1, 0.01, 0.001, 0.0001, -0.01)
MOST_LISTED = 200  # parameters. In a larger network, the list holds only the selected neuron's.
NAME_WIDTH = 96
FILTER_NAME_WIDTH = 124


class NudgeChoice(Choice):
    def __init__(self, session: Session) -> None:
        explanation = _("How far to move the weight, to see how far the loss moves. The network does not change.")
        options = {nudge: format_brief(nudge) for nudge in NUDGES}
        super().__init__(explanation, options, lambda nudge: session.set_view(nudge=nudge), self._typed)
        self._session = session
        self.setAccessibleName(_("Nudge"))
        self.setFixedWidth(theme.px(78))

    def display(self, frame: Frame) -> None:
        self.show_value(frame.view.nudge, format_brief(frame.view.nudge))

    def _typed(self, text: str) -> None:
        try:
            self._session.set_view(nudge=_read_nudge(text))
        except InputError as error:
            self._session.show_error(error)


class WeightChoice(Choice):
    def __init__(self, session: Session) -> None:
        def choose(weight: Weight) -> None:
            session.set_view(selected=weight.node, source=weight.source)

        super().__init__(_("The weight to follow. A click on an edge or a slider chooses one too."), {}, choose)
        self._listed_for: object = None
        self._listed: list[Weight] = []
        self.setAccessibleName(_("Weight"))
        self.setFixedWidth(theme.px(NAME_WIDTH))

    def display(self, frame: Frame) -> None:
        network = frame.network
        weight = frame.view.weight
        shape = network.input_shape, network.layers
        if self._listed_for != shape or weight not in self._listed:
            self._listed_for = shape
            self._listed = listed_weights(frame.now, weight, MOST_LISTED)
            self.set_options({each: weight_name(network, each) for each in self._listed})
            self.setFixedWidth(theme.px(FILTER_NAME_WIDTH if network.convolutions else NAME_WIDTH))
        self.show_value(weight)


def sample_words(state: ExperimentState, probed: ProbedRow) -> str:
    """Which sample the loss is of: its inputs and its target, where those are few enough to write."""
    t = one_sample(state, probed.row).t
    values = state.data.values[probed.row]
    if len(values) <= 2 and len(t) <= 2:
        inputs = ", ".join(format_brief(value, 3) for value in values)
        targets = ", ".join(format_brief(value, 3) for value in t[:, 0])
        which = f"x = ({inputs}), t = {targets}" if len(t) == 1 else f"x = ({inputs}), t = ({targets})"
    else:
        which = _("row {row:,}").format(row=probed.row + 1)
    words = _("For one sample: {which}") if probed.is_exact else _("For one sample, the nearest: {which}")
    return words.format(which=which)


def pass_words(state: ExperimentState) -> str:
    """How the evaluation that is measured differs from a pass in training. It is empty if the two are alike."""
    layers = state.network.layers
    drops = any(layer.dropout for layer in layers)
    normalises_by_batch = state.batch_size > 1 and any(layer.batch_norm for layer in layers)
    if drops and normalises_by_batch:
        return _("Unlike training: no dropout, and the running mean and spread.")
    if drops:
        return _("Unlike training, this has no dropout.")
    if normalises_by_batch:
        return _("Unlike training, this uses the running mean and spread.")
    return ""


def _read_nudge(text: str) -> float:
    nudge = read_number(text)
    check_nudge(nudge)
    return nudge
