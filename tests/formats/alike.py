from numpy.testing import assert_equal


def contents(moment):
    snapshot, table = moment.snapshot, moment.data.table
    arrays = [
        snapshot.network.params,
        snapshot.memory,
        moment.origin,
        moment.frozen,
        moment.cut,
        table.values,
        table.targets,
    ]
    return [
        *arrays,
        snapshot.position,
        snapshot.updates,
        snapshot.network.layers,
        moment.learning,
        moment.data.settings,
        moment.data.trained_on,
        table.heading,
        moment.edited,
    ]


def assert_alike(project, other):
    for each, twin in zip(
        (project.now, *project.history.checkpoints), (other.now, *other.history.checkpoints), strict=True
    ):
        assert_equal(contents(each), contents(twin))
    assert_equal(project.history.curve, other.history.curve)
    assert_equal(*([[contents(pin.moment), pin.curve] for pin in each.pins] for each in (project, other)))
    assert_equal(*([contents(after) for _before, after in each.history.edits()] for each in (project, other)))
    assert (project.stop, project.history.has_gap) == (other.stop, other.history.has_gap)
