"""The folders that autosaves go to."""

import numpy as np
import pytest

from neuralplay.data.settings import DataSettings
from neuralplay.data.table import Table
from neuralplay.experiment.picture_project import picture_project
from neuralplay.experiment.presets import Setup
from neuralplay.gui.storage.slots import Slot, WindowState
from tests.benchmarks.window import random_table


def many_pictures():
    rng = np.random.default_rng(0)
    pictures = rng.integers(256, size=(200, 1, 28, 28), dtype=np.uint8)
    return picture_project(Table.of_pictures(pictures, rng.integers(2, size=200), ("a", "b"), "random"))


def many_numbers():
    return Setup(DataSettings(held_out=20)).project(random_table(2000, 64, 2))


@pytest.mark.parametrize("make_project", [many_pictures, many_numbers])
def test_work_that_is_set_aside_shares_its_large_table_with_the_windows_slot(tmp_path, make_project):
    project = make_project()
    own, aside = Slot(tmp_path / "own"), Slot(tmp_path / "aside")
    for slot in own, aside:
        slot.save(project, WindowState(), beside=own)
    (table,) = own.folder.glob("table-*")
    assert table.samefile(aside.folder / table.name)

    own.remove()
    aside.release()
    assert np.array_equal(aside.load().now.data.table.values, project.now.data.table.values)
