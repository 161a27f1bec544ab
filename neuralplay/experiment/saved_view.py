"""What a project's file keeps of the window that saved it."""

from typing import Annotated, Literal

from msgspec import Meta

from neuralplay.validation import Settings

Speed = Literal[1, 3, 10, 30, 100, 300, 1000]
Index = Annotated[int, Meta(ge=0)]


class SavedView(Settings, frozen=True, forbid_unknown_fields=False):
    """A window passes over any panel or neuron named here that it does not have."""

    tabs: Annotated[tuple[str, ...], Meta(max_length=200)] = ()  # the panels that were opened, the latest last
    enlarged: str = ""  # the panel that fills the window
    unit: Literal["epoch", "batch", "sample", "stage"] = "epoch"  # of a step
    speed: Speed | None = 30  # epochs a second; None is flat out
    decimals: Annotated[int, Meta(ge=1, le=8)] = 3
    threshold: bool = False
    selected: tuple[Index, Index] = (0, 0)  # a layer and a neuron
    source: Index | None = None  # of that neuron's selected weight
