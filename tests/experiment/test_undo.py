import neuralplay as npl
from neuralplay.experiment.edits.weights import set_weight
from neuralplay.experiment.undo import UndoStack


def test_an_edit_after_undo_leaves_nothing_to_redo():
    start = npl.load("and")
    stack = UndoStack(start)
    stack.commit(set_weight(start, 0, 1))
    stack.undo()
    stack.commit(set_weight(start, 0, 2))
    stack.redo()
    assert stack.project.network.params[0] == 2
    stack.undo()
    assert stack.project is start
