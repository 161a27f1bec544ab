"""The arithmetic beside the Slope plot, as lines of HTML: the nudge, the exact slope and the next step."""

from math import floor, isclose, isnan, log10

from neuralplay.analysis.loss_curve import LossCurve
from neuralplay.analysis.samples import row_on_show
from neuralplay.core.losses import LOSSES
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.nudging import pass_words, sample_words
from neuralplay.gui.widgets.text import colored
from neuralplay.text.numbers import format_brief, format_fixed
from neuralplay.text.translation import _

MOST_DECIMALS = 10


def working_lines(frame: Frame, curve: LossCurve) -> list[str]:
    """All of it, without the parts that a lesson hides."""
    hidden = frame.hidden_controls
    lines = []
    if "slope_nudge" not in hidden:
        lines += _nudge_lines(frame, curve)
    if LOSSES[curve.state.learning.loss].counts_mistakes:
        lines.append(_("A count of mistakes is flat wherever it does not jump, so it has no slope to follow."))
    else:
        if "slope_tangent" not in hidden:
            lines.append(_slope_line(frame, curve))
        if "slope_step" not in hidden:
            lines.append(_step_line(frame, curve))
    if "slope_choices" not in hidden:
        lines += _notes(frame, curve)
    return lines


def _nudge_lines(frame: Frame, curve: LossCurve) -> list[str]:
    colors = theme.colors
    slope = curve.slope
    decimals = frame.view.decimals
    loss_decimals = _decimals_to_show(slope.change, at_least=decimals + 2)
    before = frame.conceal(slope.loss, format_fixed(slope.loss, loss_decimals))
    after = frame.conceal(slope.nudged_loss, format_fixed(slope.nudged_loss, loss_decimals))
    change = colored(frame.fine(slope.change), colors.gradient)
    nudge = colored(format_brief(slope.nudge), colors.positive_text)
    ratio = frame.fine(slope.ratio)
    return [
        _("E goes from {before} to {after}").format(before=before, after=after),
        f"{change} ÷ {nudge} = <b>{ratio}</b>",
    ]


def _decimals_to_show(change: float, at_least: int) -> int:
    """Enough for two digits of a change."""
    if not 0 < abs(change) < 1:
        return at_least
    return min(max(at_least, 1 - floor(log10(abs(change)))), MOST_DECIMALS)


def _slope_line(frame: Frame, curve: LossCurve) -> str:
    is_untaught = "backpropagation" in frame.hidden_controls
    words = _("The exact slope is {slope}") if is_untaught else _("Backpropagation gives {slope}")
    return words.format(slope=f"<b>{frame.fine(curve.slope.gradient)}</b>")


def _step_line(frame: Frame, curve: LossCurve) -> str:
    gradient = frame.fine(curve.slope.gradient)
    step = curve.landing - curve.slope.w
    worked = f"−{format_brief(curve.state.rate)} × ({gradient})"
    result = frame.fine(step)
    next_step = _("Next step: {worked} = {result}").format(worked=worked, result=f"<b>{result}</b>")
    return colored(next_step, theme.colors.positive_text)


def _notes(frame: Frame, curve: LossCurve) -> list[str]:
    """What the loss is measured on, and how training's own step differs from this one."""
    state = curve.state
    rows = state.data.train_count
    if curve.subject.row is not None:
        probed = row_on_show(frame.data, frame.view.probe, frame.view.cursor)
        notes = [sample_words(frame.now, probed) + "."]
    elif curve.row_count < rows:
        notes = [
            _("E is the mean over {some:,} of the {rows:,} training rows.").format(some=curve.row_count, rows=rows)
        ]
    else:
        notes = [_("E is the mean over the training rows.")]
    if difference := pass_words(state):
        notes.append(difference)
    if state.rate != state.learning.rate:
        notes.append(_("The schedule has lowered α to {rate}.").format(rate=format_brief(state.rate)))
    trained = curve.next_in_training
    if state.task.frozen[state.network.index(*curve.subject.weight)]:
        notes.append(_("This weight is frozen: you can move it, but training does not."))
    elif not isnan(trained) and not isclose(trained, curve.landing, abs_tol=1e-9):
        change = trained - curve.slope.w
        words = _("Training has its own batch and optimiser, and would move it by {value}.")
        notes.append(words.format(value=frame.fine(change)))
    return [colored(" ".join(notes), theme.colors.muted)]
