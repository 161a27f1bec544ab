"""From a teacher's project to a step of a lesson, or to a goal's solution, in the shortest form that gives it back."""

from typing import Any

import numpy as np
from msgspec import structs

from neuralplay.core.arrays import Array
from neuralplay.core.batches import Position
from neuralplay.core.layers import Dense, by_kind
from neuralplay.course.attempts import AT_PROBE, evidence_in_view
from neuralplay.course.goals import AnyGoal, Calculate, Question
from neuralplay.course.lessons import MAX_BYTES, TOO_LARGE, Step
from neuralplay.course.moves import MAX_MOVE_EPOCHS, MAX_MOVE_STEPS, Move
from neuralplay.course.scenes import Scene
from neuralplay.errors import InputError
from neuralplay.experiment.edits.settings import output_for
from neuralplay.experiment.edits.spelling import spelled_options
from neuralplay.experiment.edits.weights import neuron_rows, new_weights, restarted
from neuralplay.experiment.presets import NetworkSetup, Setup, examples
from neuralplay.experiment.project import Look, Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.experiment.stepper import StepCursor, Stepped
from neuralplay.experiment.timing import seconds_for
from neuralplay.text.translation import _

QUICK_SECONDS = 0.5  # a run that takes no longer is trained again when its step opens
MOST_SECONDS = 10  # for which a solution is trained, to see that it works
VIEW_PARTS = ("probe", "threshold", "overlays", "nudge")  # of a move: those that a goal can measure
SAME_WEIGHTS = 1e-8  # by how much two trainings of a run may differ


def with_experiment(step: Step, project: Project, cursor: StepCursor | None, view: Move) -> Step:
    """The step, begun where this project is, and shown as `view` says.

    If training again surely gives the same weights, the step trains, and so has the run's curve and timeline too.
    Otherwise it holds the weights themselves.
    """
    state = cursor.batch.before if cursor else project.now
    _check_size(state)
    setup = _setup(project, state, np.where(state.is_cut, 0, state.initial_params))
    training = _training_to(state)
    if training is None or not _surely_gives(setup, training, state):
        setup = _setup(project, state, state.network.params)
        training = Move()
    start = structs.replace(view, train=training.train, step=training.step | _steps_to(cursor))
    if example := _example_for(setup):
        return structs.replace(step, example=example, setup=None, start=start)
    return structs.replace(step, example=None, setup=setup, start=start)


def untrained(step: Step) -> Step:
    """Without the training that it begins with or, if it has none, with random weights but for those that are frozen."""
    start = step.start
    if start.trains or step.setup is None:
        stages = {unit: count for unit, count in start.step.items() if unit != "batch"}
        return structs.replace(step, start=structs.replace(start, train=0, step=stages))
    project = step.setup.project()
    redrawn = new_weights(project, seed=project.now.learning.seed)
    return structs.replace(step, setup=_setup(redrawn, redrawn.now, redrawn.network.params))


def solution_for(scene: Scene, name: str, project: Project, cursor: StepCursor | None, view: Move) -> Move:
    """A move that meets the goal as this project does: its settings, and then its training or its weights."""
    goal = scene.goals[name]
    if not _is_met(scene, name, Stepped(project, cursor), view):
        raise InputError(_("The playground does not meet this goal, on the step's own data."))
    _check_size(project.now)
    before = _before_solution(scene, name)
    old_options = spelled_options(before.project)
    changed = {key: value for key, value in spelled_options(project).items() if old_options.get(key) != value}
    settings = structs.replace(_needed_of(view, goal), set=changed)
    if goal.measures & {"stage", "sample"}:
        settings = structs.replace(settings, step=_steps_to(cursor))

    epochs = min(project.now.position.epoch, MAX_MOVE_EPOCHS)
    by_training = structs.replace(settings, reset=any(before.project.now.position), train=epochs)
    by_weights = structs.replace(settings, weights=_neurons(project.now, project.network.params))
    seconds = seconds_for(project.now, epochs)
    if seconds <= QUICK_SECONDS:
        moves = [settings, by_training, by_weights]
    elif seconds <= MOST_SECONDS:
        moves = [settings, by_weights, by_training]
    else:
        moves = [settings, by_weights]
    for move in moves:
        if _solves(scene, name, move, before, view):
            return move
    raise InputError(
        _("A solution cannot make this network. Give the hidden layers one activation, and train from the start.")
    )


def remarks_on(scene: Scene, name: str) -> list[str]:
    """What a teacher would want to know of a goal: that it is impossible, free, unsolved, or given away."""
    goal = scene.goals[name]
    if isinstance(goal, Calculate) and not goal.is_about_start:
        return [_("A hand-out cannot hide a number that you state. See that no panel shows it.")]
    if isinstance(goal, Calculate) and scene.lesson.data_from_name and _has_no_input_of_its_own(scene):
        return [_("Each student gets another input, which their card names. Do not name one in your words.")]
    epochs = scene.step.start.train + sum(each.solution.train for each in scene.step.goals if each.solution)
    if isinstance(goal, Question) or seconds_for(scene.blank.now, epochs) > QUICK_SECONDS:
        return []
    remarks = []
    data = scene.blank.now.data
    measures = goal.measures
    if any(measure.startswith("test_") for measure in measures) and len(data.split.test) == 0:
        remarks.append(_("This step has no test rows, so nobody can meet the goal."))
    if any(measure.endswith("accuracy") for measure in measures) and data.table.is_regression:
        remarks.append(_("This step's targets are amounts, which have no accuracy, so nobody can meet the goal."))
    view = structs.replace(scene.step.start, probe=scene.probe)
    if _is_met(scene, name, scene.start, view):
        remarks.append(_("It is met as soon as the step opens. Did you mean the step to begin untrained?"))
    if goal.solution and not _is_met(scene, name, scene.solved(name), _overlaid(view, goal.solution)):
        remarks.append(_("The solution no longer meets the goal."))
    if not remarks and (later := _later_step_that_meets(scene, name, view)):
        remarks.append(
            _("Step {step} begins with a network that meets it, and students can read its weights.").format(step=later)
        )
    return remarks


def _has_no_input_of_its_own(scene: Scene) -> bool:
    """Its input then comes from the data, which differs between students if it is split."""
    start = scene.step.start
    return scene.blank.now.data.is_split and start.probe is None and not start.draw


def _before_solution(scene: Scene, name: str) -> Stepped:
    """The step, after the solutions of the goals that come before this one."""
    names = list(scene.goals)
    index = names.index(name)
    return scene.solved(names[index - 1]) if index > 0 else scene.start


def _later_step_that_meets(scene: Scene, name: str, view: Move) -> int | None:
    """Its number, from 1. Only one with weights of its own gives anything away."""
    for index in range(scene.index + 1, len(scene.lesson.steps)):
        later = Scene(scene.lesson, index)
        has_own_weights = later.setup.network.neurons is not None and later.setup.data == scene.setup.data
        if has_own_weights and _is_met(scene, name, Stepped(later.blank), view):
            return index + 1
    return None


def _overlaid(view: Move, solution: Move) -> Move:
    """The view after a solution has been shown."""
    parts = {part: getattr(solution, part) for part in VIEW_PARTS}
    return structs.replace(view, **{part: value for part, value in parts.items() if value is not None})


def _is_met(scene: Scene, name: str, here: Stepped, view: Move) -> bool:
    return scene.meets(name, evidence_in_view(here.project, here.cursor, view))


def _solves(scene: Scene, name: str, move: Move, before: Stepped, view: Move) -> bool:
    try:
        return _is_met(scene, name, move.apply(before), view)
    except InputError:  # it does not fit the step, or would train for too long
        return False


def _needed_of(view: Move, goal: AnyGoal) -> Move:
    """The parts of the view that the goal looks at."""
    measures = goal.measures
    needed = measures.intersection(VIEW_PARTS)
    if measures & AT_PROBE.keys():
        needed.add("probe")
    return Move(**{part: getattr(view, part) for part in needed})


def _check_size(state: ExperimentState) -> None:
    """Refuse at once what could never fit. A weight takes 12 bytes or more, and a cell of the data 3."""
    least_bytes = 12 * state.network.params.size
    if not state.data.is_built_in:
        least_bytes += 3 * state.data.table.values.size
    if least_bytes > MAX_BYTES:
        raise InputError(_(TOO_LARGE))


def _training_to(state: ExperimentState) -> Move | None:
    """The move from epoch 0 to this state's position, if that is quick."""
    epochs, row = state.position
    batches = row // state.batch_size
    if epochs > MAX_MOVE_EPOCHS or batches > MAX_MOVE_STEPS or seconds_for(state, state.epoch) > QUICK_SECONDS:
        return None
    return Move(train=epochs, step={"batch": batches} if batches else {})


def _surely_gives(setup: Setup, training: Move, state: ExperimentState) -> bool:
    """Another computer rounds in its own way, so the run must not hang on the last digit of its starting weights."""
    start = setup.project()
    if not np.array_equal(training.apply(Stepped(start)).project.network.params, state.network.params):
        return False
    if state.position == Position():
        return True
    params = start.network.params
    nudged = np.where(params == 0, 0, np.nextafter(params, np.inf))
    nudged_start = start.edited(restarted(start.now, nudged))
    reached = training.apply(Stepped(nudged_start)).project.network.params
    return np.allclose(reached, state.network.params, rtol=SAME_WEIGHTS, atol=SAME_WEIGHTS)


def _steps_to(cursor: StepCursor | None) -> dict[Any, int]:
    """From the start of the cursor's batch."""
    if cursor is None or cursor.sample > MAX_MOVE_STEPS:
        return {}
    stages = cursor.step + 1 - cursor.sample * len(cursor.batch.stages)
    return {"sample": cursor.sample, "stage": stages} if cursor.sample else {"stage": stages}


def _setup(project: Project, state: ExperimentState, params: Array) -> Setup:
    """With these weights at epoch 0. They are written out only if the seed does not give them."""
    data = state.data
    setup = Setup(
        data=data.settings,
        network=_network_setup(state),
        learning=state.learning.but(batch=state.learning.batch or data.train_count),  # TOML has no None
        stop=project.stop,
        look=Look(test_points=project.look.test_points, hard_edge=project.look.hard_edge),
    )
    if not data.is_built_in:
        rows = np.column_stack([data.table.values, data.table.targets]).tolist()
        setup = structs.replace(setup, heading=data.table.heading, rows=tuple(map(tuple, rows)))
    if np.array_equal(setup.project().network.params, params):
        return setup
    return structs.replace(setup, network=structs.replace(setup.network, neurons=_neurons(state, params)))


def _network_setup(state: ExperimentState) -> NetworkSetup:
    convolutions, dense = by_kind(state.network.layers)
    *hidden, output = dense
    usual = NetworkSetup()

    def for_each(name: str, layers: list[Dense] | tuple[Dense, ...]) -> Any:
        """One value if all the layers have it, or else one for each."""
        values = tuple(getattr(layer, name) for layer in layers)
        if not values:
            return getattr(usual, name)
        return values[0] if len(set(values)) == 1 else values

    return NetworkSetup(
        hidden=tuple(layer.neurons for layer in hidden),
        activation=for_each("activation", hidden),
        output=None if output.activation == output_for(state.data.table) else output.activation,
        frozen=tuple(np.flatnonzero(state.task.frozen).tolist()),
        leak=for_each("leak", dense),
        scale=for_each("scale", dense),
        dropout=for_each("dropout", hidden),
        batch_norm=for_each("batch_norm", hidden),
        convolutions=convolutions,
    )


def _example_for(setup: Setup) -> str | None:
    for name, example in examples().items():
        if example.data == setup.data and example.stop == setup.stop:
            project = example.project()
            if _setup(project, project.now, project.network.params) == setup:
                return name
    return None


def _neurons(state: ExperimentState, params: Array) -> tuple[tuple[tuple[float, ...], ...], ...]:
    """Each number has just the digits that tell it apart in the network's precision."""
    shortest = params.astype(state.network.dtype).astype(str).astype(float)
    layers = neuron_rows(state.network.layout, shortest)
    return tuple(tuple(map(tuple, rows)) for rows in layers)
