"""The training loss over two parameters, with all the others as they are, and the routes that runs took across it."""

from typing import NamedTuple

import numpy as np

from neuralplay.analysis.samples import training_samples
from neuralplay.analysis.slope import fewest_rows, least_seconds_per_point, losses_at, mean_gradient, seconds_per_row
from neuralplay.analysis.symptoms import GROWN_LOSS
from neuralplay.core.arrays import Array, Span
from neuralplay.experiment.metrics import TRAIN_LOSS
from neuralplay.experiment.project import Pin
from neuralplay.experiment.state import ExperimentState

# The points along a side of the grid.
COARSEST_SIDE = 15
FINEST_SIDE = 61
SLOW_NETWORK_SIDE = 7  # the least, for a network that is too slow even for the coarsest grid
PATIENCE = 5  # how many times its time a landscape may take before its grid is made coarser than that
ARROW_SHARE = 0.05  # of the rows that there is time for, which go to finding the way downhill
OVERHEAD_ROWS = 30  # a grid point takes at least as long as this many rows


class Landscape(NamedTuple):
    """The loss at each point of a grid. `xs` and `ys` are the values of the two parameters."""

    xs: Array
    ys: Array
    losses: Array  # (ys, xs)
    downhill: Array  # (2,): minus the gradient of the loss, where the two parameters are


def landscape(state: ExperimentState, params: tuple[int, int], spans: tuple[Span, Span], seconds: float) -> Landscape:
    """`params` are the indices of the two parameters. The grid and the rows shrink to fit the time."""
    rows = state.data.train_count
    affordable_rows = seconds / (2 * seconds_per_row(state.network))  # over all of the grid's points
    affordable_points = affordable_rows / max(rows, OVERHEAD_ROWS)
    bearable_points = PATIENCE * seconds / least_seconds_per_point(state.network)
    least_side = np.clip(np.sqrt(bearable_points), SLOW_NETWORK_SIDE, COARSEST_SIDE)
    side = int(np.clip(np.sqrt(affordable_points), least_side, FINEST_SIDE))
    rows_per_point = max(fewest_rows(state.network), int(affordable_rows / side**2))

    x_span, y_span = spans
    xs = np.linspace(*x_span, side)
    ys = np.linspace(*y_span, side)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    samples = training_samples(state, rows_per_point)
    losses = losses_at(state, samples, list(params), points)
    # Near the bottom, a few rows may slope the other way than all of them do.
    arrow_rows = max(rows_per_point, int(ARROW_SHARE * affordable_rows))
    downhill = -mean_gradient(state, training_samples(state, arrow_rows)).take(params)
    return Landscape(xs, ys, np.nan_to_num(losses).reshape(side, side), downhill)


class Route(NamedTuple):
    """The way that a run's two parameters went. Between two of its points, it is taken to be straight."""

    epochs: Array  # (points,)
    points: Array  # (points, 2)
    ran_away: bool = False  # whether its loss ended far above where it began

    def place_at(self, epoch: float) -> Array:
        """After its last epoch, a run stays where it ended."""
        return np.array([np.interp(epoch, self.epochs, values) for values in self.points.T])

    def split_at(self, epoch: float) -> tuple[Array, Array]:
        """The points up to an epoch, and those from there on."""
        place = self.place_at(epoch)
        is_behind = self.epochs <= epoch
        return np.vstack([self.points[is_behind], place]), np.vstack([place, self.points[~is_behind]])


def pinned_route(pin: Pin, params: tuple[int, int]) -> Route:
    """If the epochs of its trail are not known, the run is at its end from the start."""
    points = np.vstack([pin.trail.take(params, axis=1), pin.state.network.params.take(params)])
    epochs = np.zeros(len(points))
    if pin.trail_epochs:
        epochs = np.array([*pin.trail_epochs, pin.state.epoch])
    losses = pin.curve[:, TRAIN_LOSS]
    ran_away = len(losses) > 0 and bool(losses[-1] / GROWN_LOSS > losses[0])
    return Route(epochs, points, ran_away)
