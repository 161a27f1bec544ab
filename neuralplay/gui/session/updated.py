"""Which numbers go beside the new weights, once the step-through has made its update."""

from dataclasses import replace

from neuralplay.gui.session.frame import Frame


def after_update(frame: Frame) -> Frame:
    """The batch's values came from the old weights, so this frame works the sample out again with the new ones.

    At any other time, it is the same frame.
    """
    cursor = frame.view.cursor
    if cursor and cursor.updated:
        return replace(frame, view=frame.view.at_cursor(None))
    return frame
