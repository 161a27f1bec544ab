"""Which numbers go beside the new weights, once the step-through has made its update."""

from dataclasses import replace

from neuralplay.gui.session.frame import Frame


def after_update(frame: Frame) -> Frame:
    """The batch's errors and δs belong to the old weights, so this frame is without the step-through.

    At any other time, it is the same frame.
    """
    cursor = frame.view.cursor
    if cursor and cursor.updated:
        return replace(frame, view=frame.view.at_cursor(None))
    return frame
