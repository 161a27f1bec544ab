"""The lesson card's keys."""

from neuralplay.gui.style import theme
from neuralplay.gui.widgets.text import Readout, key_name

NEXT_KEYS = "Ctrl+G"
HINT_KEYS = "Ctrl+I"  # macOS keeps Ctrl+H for itself


def key_label(keys: str) -> Readout:
    """To stand beside the button that these keys press."""
    return Readout(key_name(keys), color=theme.colors.muted, size=11, fitted=True)
