"""Drawing points by hand. A stroke is an edit like any other, so training goes on through it.

A stroke may have waited in the queue behind an edit that took its drawing or its point away. It then does nothing.
"""

import numpy as np

from neuralplay.core.arrays import Array, Mask
from neuralplay.data.dataset import Dataset
from neuralplay.data.table import Table
from neuralplay.errors import InputError
from neuralplay.experiment.edits.settings import change_data, use_data
from neuralplay.experiment.project import Project
from neuralplay.text.translation import _

MAX_POINTS = 1500
# Points are an array of (points, 3), with these columns.
X, Y, CLASS = range(3)
PLACE = slice(X, Y + 1)
FIRST_TWO = np.array([[-2.0, -2.0, 0], [2.0, 2.0, 1]])


def start_drawing(project: Project) -> Project:
    """From the training points of a shape with classes, or else from one point of each of two."""
    if _is_drawing(project):
        return project
    data = project.now.data
    if not (data.is_generated and data.table.classes):
        return use_data(project, _drawn(project, FIRST_TWO))
    training_points = _points(project)[data.train.rows]
    drawn = _drawn(project, training_points[:MAX_POINTS])
    return use_data(project, drawn.after_training_on((data.settings,)))


def clear_points(project: Project) -> Project:
    if not _is_drawing(project):
        return project
    return change_data(project, _drawn(project, FIRST_TWO))


def paint_point(project: Project, x: float, y: float, kind: int, spacing: float) -> Project:
    """Add a point of the class `kind`, unless there is one within `spacing` already."""
    if not _is_drawing(project):
        return project
    points = _points(project)
    same_class = points[points[:, CLASS] == kind]
    if _near(same_class, x, y, spacing).any():
        return project
    if len(points) >= MAX_POINTS:
        raise InputError(_("A drawing holds at most {limit:,} points.").format(limit=MAX_POINTS))
    points = np.vstack([points, [x, y, kind]])
    return change_data(project, _drawn(project, points))


def move_point(project: Project, index: int, x: float, y: float) -> Project:
    if not _is_drawing(project) or index >= len(project.now.data.values):
        return project
    points = _points(project)
    points[index, PLACE] = x, y
    return change_data(project, _drawn(project, points))


def erase_points(project: Project, x: float, y: float, radius: float) -> Project:
    """Erase the points within `radius`. One always stays, as a network needs something to learn."""
    if not _is_drawing(project):
        return project
    points = _points(project)
    erased = _near(points, x, y, radius)
    if erased.all():
        erased[0] = False
    if not erased.any():
        return project
    return change_data(project, _drawn(project, points[~erased]))


def _is_drawing(project: Project) -> bool:
    return project.now.data.settings.name == "drawn"


def _points(project: Project) -> Array:
    table = project.now.data.table
    return np.column_stack([table.values, table.targets])


def _near(points: Array, x: float, y: float, radius: float) -> Mask:
    distances = np.hypot(points[:, X] - x, points[:, Y] - y)
    return np.asarray(distances <= radius)


def _drawn(project: Project, points: Array) -> Dataset:
    """The points as a data set, with at least two classes."""
    class_count = max(2, int(points[:, CLASS].max()) + 1)
    classes = tuple(str(number) for number in range(class_count))
    settings = project.now.data.settings.but(name="drawn")
    table = Table.numbered(points[:, PLACE], points[:, CLASS], classes).checked()
    return Dataset(settings, table)
