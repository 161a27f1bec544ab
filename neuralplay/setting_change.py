"""An edit that left the weights alone, kept without them."""

from dataclasses import dataclass, replace

from neuralplay.core.schedule import Position
from neuralplay.core.settings import Layer, Learning, Mask
from neuralplay.core.training import Snapshot
from neuralplay.data.dataset import Dataset
from neuralplay.moment import Moment


@dataclass(frozen=True, eq=False)
class SettingChange:
    """The settings that hold from a position on. Replay makes the change again when it gets there."""

    position: Position
    data: Dataset
    learning: Learning
    layers: tuple[Layer, ...]
    frozen: Mask
    resets_optimizer: bool
    nbytes: int

    @classmethod
    def between(cls, before: Moment, after: Moment) -> "SettingChange | None":
        """The edit from one moment to the next, or None if it changed more than settings."""
        same_weights = (
            after.position == before.position
            and after.network.sizes == before.network.sizes
            and after.network.params is before.network.params
            and after.origin is before.origin
            and after.cut is before.cut
        )
        old, new = before.snapshot, after.snapshot
        keeps_optimizer = new.memory is old.memory and new.updates == old.updates
        if not same_weights or not (keeps_optimizer or new.updates == 0):
            return None
        nbytes = after.nbytes_after(replace(before, snapshot=new))
        layers = after.network.layers
        return cls(after.position, after.data, after.learning, layers, after.frozen, not keeps_optimizer, nbytes)

    def applied_to(self, moment: Moment) -> Moment:
        network = replace(moment.network, layers=self.layers)
        if self.resets_optimizer:
            snapshot = Snapshot.fresh(network, self.learning.optimizer, self.position)
        else:
            snapshot = replace(moment.snapshot, network=network, position=self.position)
        return replace(
            moment, data=self.data, learning=self.learning, snapshot=snapshot, frozen=self.frozen, edited=True
        )
