"""What a run's scores, curve and layers show: that it does badly, is stuck, overshoots or overfits."""

from functools import cached_property
from typing import Literal

import numpy as np

from neuralplay.analysis.signals import neighbour_score, sample_pass, weight_scales
from neuralplay.core.activations import ACTIVATIONS, slope_at
from neuralplay.core.arrays import Array
from neuralplay.core.backprop import Trace
from neuralplay.core.batches import Position
from neuralplay.experiment.metrics import EPOCH, TEST_LOSS, TRAIN_ACCURACY, TRAIN_LOSS, VALIDATION_LOSS, Scores
from neuralplay.experiment.project import Project
from neuralplay.experiment.scoring import has_long_epochs

RECENT = 20  # rows of the curve, which are epochs unless those are long
LONG_EPOCH_WORTH = 40  # a long epoch makes so many updates that it is given the patience of so many others
GOOD_ACCURACY = 0.9
GOOD_LOSS = 0.3  # as a share of the baseline loss
REAL_PROGRESS = 0.93  # the share of its lowest loss that a run must get down to, in the second half of its training

CLEAR_LEAD = 0.2  # of the nearest neighbours' score over the network's
WRONG_SIZE = 4  # how many times too large or too small weights must be
INFLATED = 3  # times the size that a layer's weights began with
GENTLE_SLOPE = 0.5  # at z = 0

GROWN_LOSS = 10  # times the first loss
JUMPY_RISES = 0.25  # the share of epochs in which the loss rises
JUMPY_SIZE = 0.15  # the mean change from one epoch to the next, as a share of the loss
JUMPY_SAMPLED_SIZE = 0.3  # the same within long epochs, whose losses are of samples, and so never smooth

FEWEST_HELD_ROWS = 10  # test or validation rows, to judge overfitting by
POOR_HELD_LOSS = 0.2  # as a share of the baseline loss
WIDE_ACCURACY_GAP = 0.11  # between the training and those rows
RISEN_HELD_LOSS = 1.5  # times their lowest loss
FALLEN_TRAIN_LOSS = 0.7  # times the training loss at that epoch


class Case:
    """A run, with the findings that the diagnoses draw on."""

    def __init__(self, project: Project, scores: Scores) -> None:
        self.project = project
        self.now = project.now
        self.network = project.network
        self.hidden_layers = self.network.layers[:-1]
        self.hidden = range(len(self.hidden_layers))  # their indices
        self.scores = scores
        self.has_accuracy = not np.isnan(scores.train_accuracy)
        self.has_long_epochs = has_long_epochs(self.now)

        curve = project.history.curve
        self.whole_curve = curve[curve[:, EPOCH] <= self.now.epoch]
        # The last edit may have been the cure, so most findings look only at the curve since then.
        self.last_edit = project.history.last_edit(self.now)
        since: float = self.last_edit.epoch
        if self.has_long_epochs:
            since += self.last_edit.row / self.now.data.train_count
        self.curve = self.whole_curve[self.whole_curve[:, EPOCH] >= since]

    @cached_property
    def baseline_loss(self) -> float:
        return self.now.baseline_loss

    @cached_property
    def trace(self) -> Trace:
        return sample_pass(self.now)

    @property
    def does_badly(self) -> bool:
        if self.has_accuracy:
            return bool(self.scores.train_accuracy < GOOD_ACCURACY)
        return bool(self.scores.train_loss > GOOD_LOSS * self.baseline_loss)

    @property
    def epochs_since_edit(self) -> float:
        """A long epoch counts as many."""
        if len(self.curve) == 0:
            return 0
        epochs = float(np.ptp(self.curve[:, EPOCH]))
        return LONG_EPOCH_WORTH * epochs if self.has_long_epochs else epochs

    @cached_property
    def is_stuck(self) -> bool:
        """It does badly, and the second half of its training has hardly helped."""
        if not self.does_badly or len(self.curve) < 2 or self.epochs_since_edit < 2 * RECENT:
            return False
        epochs = self.curve[:, EPOCH]
        losses = self.curve[:, TRAIN_LOSS]
        halfway = np.searchsorted(epochs, (epochs[0] + epochs[-1]) / 2)
        return bool(losses[halfway:].min() > REAL_PROGRESS * losses[:halfway].min())

    def loss_is_growing(self) -> bool:
        """The training loss is far above the first one, and still rising."""
        first = self.whole_curve[0, TRAIN_LOSS]
        previous, latest = self.curve[-2:, TRAIN_LOSS]
        return bool(latest > GROWN_LOSS * first and latest > previous)

    @property
    def lately_does_badly(self) -> bool:
        """In its worst quarter of the recent epochs. A run that jumps may land well in any one of them."""
        if self.epochs_since_edit < 2 * RECENT:
            return False
        recent = self.curve[-RECENT:]
        if self.has_accuracy:
            return bool(np.quantile(recent[:, TRAIN_ACCURACY], 0.25) < GOOD_ACCURACY)
        return bool(np.quantile(recent[:, TRAIN_LOSS], 0.75) > GOOD_LOSS * self.baseline_loss)

    def loss_is_jumping(self) -> bool:
        """Of late, the training loss often rises, and changes by much in each epoch."""
        recent = self.curve[-RECENT:]
        has_every_epoch = (np.diff(recent[:, EPOCH]) <= 1).all()  # thinning keeps the extremes, and so looks jumpy
        changes = np.diff(recent[:, TRAIN_LOSS])
        often_rises = (changes > 0).mean() > JUMPY_RISES
        jumpy_size = JUMPY_SAMPLED_SIZE if self.has_long_epochs else JUMPY_SIZE
        changes_much = np.abs(changes).mean() > jumpy_size * recent[:, TRAIN_LOSS].mean()
        return bool(has_every_epoch and often_rises and changes_much)

    @cached_property
    def has_more_to_learn(self) -> bool:
        """Nearest neighbours do clearly better. On noisy data a run does badly too, but then so do they."""
        if self.has_accuracy:
            score = self.scores.train_accuracy
        else:
            score = 1 - np.divide(self.scores.train_loss, self.baseline_loss)  # NumPy allows a baseline of 0
        return bool(neighbour_score(self.now.data) >= score + CLEAR_LEAD)

    @cached_property
    def start_fault(self) -> Literal["small", "large"] | None:
        """Whether most layers began with weights of quite the wrong size, and have them still."""
        initial = weight_scales(self.network, self.now.initial_params)
        present = weight_scales(self.network, self.network.params)
        if np.mean(np.maximum(initial, present) < 1 / WRONG_SIZE) > 0.5:
            return "small"
        if np.mean(np.minimum(initial, present) > WRONG_SIZE) > 0.5:
            return "large"
        return None

    @property
    def can_saturate(self) -> bool:
        """Whether the activation of some hidden layer levels off."""
        return any(ACTIVATIONS[layer.activation].saturates for layer in self.hidden_layers)

    @property
    def has_gentle_slopes(self) -> bool:
        """Whether a hidden layer's slope is well below 1 even at its steepest, as a sigmoid's is."""
        saturating = [layer for layer in self.hidden_layers if ACTIVATIONS[layer.activation].saturates]
        return any(slope_at(layer, np.zeros(1))[0] < GENTLE_SLOPE for layer in saturating)

    def training_has_inflated(self, layer: int) -> bool:
        """Whether a layer's weights have grown many times over, with no edit to account for it."""
        initial = np.linalg.norm(self.network.split(self.now.initial_params)[layer])
        present = np.linalg.norm(self.network.split(self.network.params)[layer])
        is_unedited = self.last_edit == Position()
        return bool(is_unedited and present > INFLATED * initial)

    @property
    def is_validated(self) -> bool:
        return len(self.now.data.validation.rows) >= FEWEST_HELD_ROWS

    def is_overfitting(self) -> bool:
        """It is judged by the validation rows, if there are enough of them, and otherwise by the test rows."""
        scores = self.scores
        if len(self.curve) < RECENT:
            return False
        if self.is_validated:
            return self._overfits(self.curve, VALIDATION_LOSS, scores.validation_loss, scores.validation_accuracy)
        if len(self.now.data.test.rows) < FEWEST_HELD_ROWS:
            return False
        return self._overfits(self.whole_curve, TEST_LOSS, scores.test_loss, scores.test_accuracy)

    def _overfits(self, curve: Array, column: int, loss: float, accuracy: float) -> bool:
        """For some rows that do not train: their column of the curve, and their present scores."""
        scores = self.scores
        best = curve[np.nan_to_num(curve[:, column], nan=np.inf).argmin()]
        recent_loss = np.median(self.curve[-RECENT:, column])
        if self.has_accuracy:
            fails_rows = scores.train_accuracy - accuracy > WIDE_ACCURACY_GAP
        else:
            fails_rows = loss > POOR_HELD_LOSS * self.baseline_loss
        loss_rose = min(recent_loss, loss) > RISEN_HELD_LOSS * best[column]
        train_loss = max(scores.train_loss, np.median(self.curve[-RECENT:, TRAIN_LOSS]))  # one lucky epoch is no fall
        train_loss_fell = train_loss < min(FALLEN_TRAIN_LOSS * best[TRAIN_LOSS], loss / 2)
        return bool(fails_rows and loss_rose and train_loss_fell)
