"""What the window's banner says once a command, or a spell of training, is done."""

from neuralplay.analysis.preflight import Advice, divergence, preflight, stop_reached
from neuralplay.gui.session.command_queue import CommandReport
from neuralplay.text.translation import _


def message_after(report: CommandReport, shown: Advice | None) -> Advice | None:
    """`shown` is what it has said until now."""
    result = report.result
    project = result.project
    if result.diverged:
        return divergence(project)
    if report.reached_stop:
        return stop_reached(project)
    if result.asked is not None and project.now.position != result.asked:
        return Advice(_("This part of the run cannot be replayed, so the nearest stored epoch is shown."))
    if report.kind in ("undo", "redo"):
        return preflight(project)
    if report.kind in ("edit", "navigation"):
        return _unless_dismissed(preflight(project), preflight(report.before), shown)
    return shown


def _unless_dismissed(advice: Advice | None, earlier: Advice | None, shown: Advice | None) -> Advice | None:
    """Advice that does not block is given once, and not again after it has been dismissed."""
    if advice is None or advice.blocks:
        return advice
    was_given = earlier is not None and earlier.text == advice.text
    is_still_shown = shown is not None and shown.text == advice.text
    return None if was_given and not is_still_shown else advice
