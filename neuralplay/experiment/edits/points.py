"""Drawing points by hand. A stroke is an edit like any other, so training goes on through it."""

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.data.dataset import Dataset
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.edits.settings import change_data, use_data
from neuralplay.experiment.project import Project
from neuralplay.text.translation import _

MAX_POINTS = 1500
FIRST_TWO = np.array([[-2.0, -2.0, 0], [2.0, 2.0, 1]])


def start_drawing(project: Project) -> Project:
    """From the training points of a shape with classes, or else from one point of each of two."""
    data = project.now.data
    if data.settings.name == "drawn":
        return project
    if not (data.is_generated and data.table.classes):
        return use_data(project, _drawn(project, FIRST_TWO))
    drawn = _drawn(project, _points(project)[data.train.rows[:MAX_POINTS]])
    return use_data(project, drawn.after_training_on((data.settings,)))


def clear_points(project: Project) -> Project:
    return change_data(project, _drawn(project, FIRST_TWO))


def paint_point(project: Project, x: float, y: float, kind: int, spacing: float) -> Project:
    """No point is added within `spacing` of one of its class."""
    points = _points(project)
    if (_near(points, x, y, spacing) & (points[:, 2] == kind)).any():
        return project
    if len(points) >= MAX_POINTS:
        raise InputError(_("A drawing holds at most {limit:,} points.").format(limit=MAX_POINTS))
    return change_data(project, _drawn(project, np.vstack([points, [x, y, kind]])))


def move_point(project: Project, index: int, x: float, y: float) -> Project:
    points = _points(project)
    points[index, :2] = x, y
    return change_data(project, _drawn(project, points))


def erase_points(project: Project, x: float, y: float, radius: float) -> Project:
    """The last point stays, as a network needs something to learn."""
    points = _points(project)
    erased = _near(points, x, y, radius)
    erased[0] &= not erased.all()
    return change_data(project, _drawn(project, points[~erased])) if erased.any() else project


def _points(project: Project) -> Array:
    table = project.now.data.table
    return np.column_stack([table.values, table.targets])


def _near(points: Array, x: float, y: float, radius: float) -> Mask:
    return np.asarray(np.hypot(points[:, 0] - x, points[:, 1] - y) <= radius)


def _drawn(project: Project, points: Array) -> Dataset:
    classes = tuple(map(str, range(max(2, int(points[:, 2].max()) + 1))))
    return Dataset(
        project.now.data.settings.but(name="drawn"), Table.numbered(points[:, :2], points[:, 2], classes).checked()
    )
