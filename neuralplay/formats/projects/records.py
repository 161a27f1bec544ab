"""What project.json holds. docs/file-formats.md describes it.

Each field that a later format added has a default, which is what an earlier one means by leaving it out.
"""

from typing import Annotated, Any

from msgspec import Meta, field

from neuralplay.core.layers import Conv, Dense
from neuralplay.core.settings import Learning, Precision
from neuralplay.data.settings import DataSettings
from neuralplay.data.table import MAX_CELLS, Heading
from neuralplay.experiment.coursework import Coursework
from neuralplay.experiment.history import MAX_CHECKPOINTS, MAX_CURVE
from neuralplay.experiment.project import MAX_PINS, MAX_TRAIL_POINTS, Look
from neuralplay.experiment.state import ArrayName
from neuralplay.experiment.stop import Stop
from neuralplay.validation import Settings

Count = Annotated[int, Meta(ge=0, le=2**40)]
CurveRows = Annotated[int, Meta(ge=0, le=MAX_CURVE)]
TrailPoints = Annotated[int, Meta(ge=0, le=MAX_TRAIL_POINTS)]
DenseLayers = Annotated[tuple[Dense, ...], Meta(min_length=1)]


class TableRecord(Settings, frozen=True):
    heading: Heading
    rows: Annotated[int, Meta(ge=1, le=MAX_CELLS)]
    file: Annotated[str, Meta(pattern=r"^table-[0-9a-f]{32}\.(f64|u8)\Z")]  # .u8 has its values as bytes


class DataRecord(Settings, frozen=True):
    settings: DataSettings
    table: Count
    trained_on: tuple[DataSettings, ...] = ()


class Segment(Settings, frozen=True):
    """States in a row that differ only by training."""

    data: Count
    learning: Learning
    layers: DenseLayers
    edited: bool  # whether the first was made by hand
    # The epoch, the row and the count of updates of each.
    states: Annotated[list[tuple[Count, Count, Count]], Meta(min_length=1)] = field(name="moments")
    reuses: tuple[ArrayName, ...] = ()  # the arrays that the first has in common with the state before
    convolutions: tuple[Conv, ...] = ()  # which come before the `layers`
    dtype: Precision = "float64"


class ChangeRecord(Settings, frozen=True):
    position: tuple[Count, Count]
    data: Count
    learning: Learning
    layers: DenseLayers
    frozen: Count  # how many parameters are frozen
    resets_optimizer: bool
    convolutions: tuple[Conv, ...] = ()


class ProjectRecord(Settings, frozen=True):
    data: Annotated[list[DataRecord], Meta(max_length=2 * MAX_CHECKPOINTS)]
    history: Annotated[list[Segment], Meta(min_length=1)]
    curve: CurveRows
    now: Count | Segment  # a checkpoint's index, or a state between two of them
    stop: Stop
    look: Look = Look()
    pins: Annotated[tuple[tuple[Segment, CurveRows], ...], Meta(max_length=MAX_PINS)] = ()
    pin_trails: tuple[TrailPoints, ...] = ()  # how many points each pin's trail has
    pin_epochs: tuple[tuple[Annotated[float, Meta(ge=0, le=2**40)], ...], ...] = ()  # of those points
    work: Coursework | None = None
    changes: Annotated[tuple[ChangeRecord, ...], Meta(max_length=MAX_CHECKPOINTS)] = ()
    has_gap: bool = False
    evidence: tuple[tuple[str, Count], ...] = ()  # goals whose parameters are among the numbers, and how many each has
    view: Any = None  # a SavedView. It is checked apart, so that a bad one does not cost the project.
    example: str = ""


class FileRecord(Settings, frozen=True):
    neuralplay: int  # the format's version
    tables: list[TableRecord | str]  # a shipped one is only named
    project: ProjectRecord


class Damaged(ValueError):
    """The records contradict each other."""


def require(condition: Any, otherwise: str) -> None:
    if not condition:
        raise Damaged(otherwise)
