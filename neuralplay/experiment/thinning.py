"""Which checkpoints a history gives up when memory runs short. The history decides when, and how many."""

from collections.abc import Sequence
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from neuralplay.experiment.setting_change import SettingChange
from neuralplay.experiment.state import ExperimentState


class Records(NamedTuple):
    """What a history holds to replay from. The fields are those of History."""

    checkpoints: Sequence[ExperimentState]
    changes: Sequence[SettingChange]
    has_gap: bool


def without_old_waypoints(records: Records, room: int) -> Records | None:
    """With only the latest `room` waypoints before the last checkpoint, or None if there are no more than that.

    A waypoint is a checkpoint that training left within a long epoch.
    """
    first = 2 if records.has_gap else 1  # the checkpoints on both sides of a gap must stay
    waypoints = [
        state
        for state, following in pairwise(records.checkpoints[first:])
        if state.position.row > 0 and not state.edited and not following.edited  # an edit needs the state before it
    ]
    if len(waypoints) <= room:
        return None
    dropped = set(waypoints[: len(waypoints) - room])
    return records._replace(checkpoints=[state for state in records.checkpoints if state not in dropped])


def spaced_out(records: Records, spare: int, best_epoch: int | None) -> Records:
    """With at most `spare` checkpoints that replay could do without. An edit of settings alone becomes a change.

    The spare ones are evenly spaced in √epoch, as the weights move fastest at the start.
    That of the best epoch stays, so that early stopping can go back there.
    """
    first, *groups, last = _groups(records.checkpoints)
    all_epochs = last[-1].position.epoch + 1
    checkpoints = list(first)
    if records.has_gap and groups:
        checkpoints += groups.pop(0)  # replay cannot cross the gap to get there
    changes = list(records.changes)
    last_bucket = 0
    for group in groups:
        position = group[0].position
        change = SettingChange.between(*group) if len(group) == 2 else None
        # Replay can make again only what training made, and changes of setting.
        is_needed = group[0].edited or (group[-1].edited and change is None)
        is_best = position == (best_epoch, 0)
        # This is (spare + 1) √(epoch / all the epochs), in whole numbers.
        bucket = isqrt(position.epoch * (spare + 1) ** 2 // all_epochs)
        if is_needed or is_best or bucket > last_bucket:
            checkpoints += group
            last_bucket = bucket
        elif change:
            changes.append(change)
    checkpoints += last
    changes.sort(key=lambda change: change.position)
    return Records(checkpoints, changes, records.has_gap)


def without_oldest(records: Records) -> Records | None:
    """With a gap in place of the oldest tenth, or None if nothing could be forgotten. The first checkpoint stays."""
    first, *groups = _groups(records.checkpoints)
    if len(groups) == 1 and not records.changes:
        return None
    forgotten = min(len(groups) // 10 + 1, len(groups) - 1)  # the last always stays
    after_gap = [state for group in groups[forgotten:] for state in group]
    start = after_gap[0].position
    end = after_gap[-1].position
    changes = [change for change in records.changes if start < change.position <= end]
    return Records([*first, *after_gap], changes, has_gap=True)


def _groups(checkpoints: Sequence[ExperimentState]) -> list[list[ExperimentState]]:
    """The first checkpoint alone, then each that training made, with the edits that follow it."""
    first, second, *rest = checkpoints
    groups = [[first], [second]]
    for state in rest:
        if state.edited:
            groups[-1].append(state)
        else:
            groups.append([state])
    return groups
