from numpy.testing import assert_equal


def contents(state):
    train_state, table = state.train_state, state.data.table
    arrays = [
        train_state.network.params,
        train_state.optimizer_state,
        state.initial_params,
        state.frozen,
        state.cut,
        table.values,
        table.targets,
    ]
    return [
        *arrays,
        train_state.position,
        train_state.updates,
        train_state.network.layers,
        state.learning,
        state.data.settings,
        state.data.trained_on,
        table.heading,
        state.edited,
    ]


def assert_alike(project, other):
    for each, twin in zip(
        (project.now, *project.history.checkpoints), (other.now, *other.history.checkpoints), strict=True
    ):
        assert_equal(contents(each), contents(twin))
    assert_equal(project.history.curve, other.history.curve)
    assert_equal(*([[contents(pin.state), pin.curve, pin.trail] for pin in each.pins] for each in (project, other)))
    assert_equal(*([contents(after) for _before, after in each.history.edits()] for each in (project, other)))
    assert (project.stop, project.history.has_gap) == (other.stop, other.history.has_gap)
