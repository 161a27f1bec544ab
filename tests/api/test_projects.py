import numpy as np
import pandas as pd
import pytest

import neuralplay as npl
from neuralplay.analysis.preflight import preflight
from neuralplay.data.table import Table
from neuralplay.experiment.edits.layers import set_layer
from neuralplay.experiment.edits.settings import set_learning, type_rows
from tests.formats.samples import write_birds

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def survey():
    answers = np.random.default_rng(0).choice(["yes", "no"], (80, 2))
    frame = pd.DataFrame(answers, columns=["q1", "q2"], index=np.arange(80) * 3)
    return frame.assign(vote=np.where((frame.q1 == "yes") & (frame.q2 == "no"), "for", "against"))


@pytest.fixture(scope="module")
def voter(survey):
    return npl.resume(npl.load(survey), 60)


def test_a_frame_is_read_as_its_file_is(tmp_path):
    path = write_birds(tmp_path / "birds.csv")
    from_frame, from_file = (npl.resume(npl.load(source), 3) for source in (pd.read_csv(path), path))
    assert np.array_equal(from_frame.network.params, from_file.network.params)
    assert npl.predict(from_file, pd.read_csv(path)) == npl.predict(
        from_frame, pd.read_csv(path, keep_default_na=False)
    )


def test_a_series_is_a_target_paired_by_its_index(survey, voter):
    project = npl.load(survey[["q1", "q2"]], target=survey.vote.iloc[::-1])
    assert np.array_equal(npl.resume(project, 60).network.params, voter.network.params)


def test_a_series_alone_is_learned_against_its_index():
    prices = pd.Series(np.arange(40) * 2.5, index=pd.Index(np.arange(1980, 2020), name="when"), name="price")
    assert npl.predict(npl.resume(npl.load(prices)), [2000, 2010]) == pytest.approx([50, 75], abs=3)


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        lambda frame: frame.iloc[:, ::-1].rename(columns=str.upper),
        lambda frame: frame.astype("category"),
        lambda frame: [row for _index, row in frame.iloc[:, ::-1].iterrows()],
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.to_dict(),
        lambda frame: frame.iloc[:, ::-1].itertuples(),
        lambda frame: frame.iloc[:, ::-1].to_records(),
        lambda frame: frame[["q1", "q2"]].to_numpy(),
        lambda frame: pd.DataFrame(frame[["q1", "q2"]].to_numpy()),
        lambda frame: zip(frame.q1, frame.q2, strict=True),
    ],
)
def test_rows_in_any_form_get_one_answer_each(survey, voter, form):
    assert npl.predict(voter, form(survey)) == survey.vote.tolist()


@pytest.mark.parametrize("row", [["yes", "no"], {"q2": "no", "q1": "yes"}, pd.Series({"q2": "no", "q1": "yes"})])
def test_one_row_alone_gets_one_answer(voter, row):
    assert npl.predict(voter, row) == ["for"]


def test_no_rows_get_no_answers_and_an_empty_row_gets_none(survey, voter):
    assert npl.predict(voter, []) == npl.predict(voter, survey.iloc[:0]) == []
    assert npl.predict(voter, [[None, None], ["yes", "no"]]) == [None, "for"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda voter: npl.predict(voter, [["maybe", "no"]]), "never met “maybe”"),
        (lambda voter: npl.predict(npl.load("xor"), [[0, 1]]), "not been trained"),
        (lambda voter: npl.predict(npl.resume(npl.load("iris"), 1), [[51, 35, 14, 2]]), "far outside"),
        (lambda voter: npl.load(pd.DataFrame({"id": range(9), "x": range(9), "y": [0, 1, 1] * 3})), "use='id'"),
        (lambda voter: npl.resume(npl.load("xor", hidden=0), 50), "straight lines"),
    ],
)
def test_what_the_command_line_gives_notice_of_is_a_warning(voter, call, words):
    with pytest.warns(UserWarning, match=words) as caught:
        call(voter)
    assert caught[0].filename == __file__


def test_counts_may_be_floats_and_values_to_vary_may_be_text(voter):
    assert npl.resume(voter, 1e1).now.position.epoch == 70
    for given, variants in ("16", ["16"]), (16, ["16"]), ("2, 3-3", ["2", "3-3"]), ([[4, 4]], ["4-4"]):
        assert [row["hidden"] for row in npl.compare(npl.load("xor"), {"hidden": given}, 1, 1)] == variants


def network(output, outputs=1):
    return npl.Network.random([1, outputs], [output])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda p: npl.train(network("sigmoid"), [0, 1], [1, 2], loss="cross_entropy"), "from 1 to 2"),
        (lambda p: npl.train(network("sigmoid"), [0, 1], [-1, 1], loss="cross_entropy"), "from −1 to 1"),
        (lambda p: npl.train(network("softmax", 2), [0], [[1, 1]], loss="cross_entropy"), "add up to 1"),
        (lambda p: npl.train(network("sign"), [0, 1], [0, 1], loss="perceptron"), "only −1 and 1"),
        (lambda p: npl.resume(npl.load("wave", output="sigmoid", loss="cross_entropy")), "from 0 to 1"),
        (lambda p: npl.train(p, [0], [0]), "Network, not Project"),
        (lambda p: npl.train(network("tanh"), [0], [0], rate={1}), "rate"),
        (lambda p: npl.Network.random(3, "tanh"), "must be a list"),
        (lambda p: npl.load(np.zeros((3, 3))), "not ndarray"),
        (lambda p: npl.load(pd.DataFrame()), "no rows"),
        (lambda p: npl.load("iris", ignore="sepal"), "only for a table"),
        (lambda p: npl.resume(p, 2.5), "whole number"),
        (lambda p: npl.resume("xor"), "Project, not str"),
        (lambda p: npl.compare(p, ["hidden"]), "Mapping"),
        (lambda p: npl.predict(p, "yes,no"), "not str"),
        (lambda p: npl.predict(p, pd.DataFrame({"q1": ["yes"]})), "no column called “q2”"),
        (lambda p: npl.predict(p, [{"q1": "yes", "q3": "no"}]), "no value called “q2”"),
        (lambda p: npl.predict(p, [["yes"]]), "a value for each of: q1, q2"),
        (lambda p: npl.predict(npl.load("xor"), [[0, "one"]]), "should hold numbers"),
        (lambda p: npl.save("x.nplay", p), "Project, not str"),
        (lambda p: npl.export(p, None), "path"),
    ],
)
def test_wrong_input_raises_the_true_reason(voter, call, words):
    with pytest.raises(npl.InputError, match=words):
        call(voter)


def test_typed_targets_that_a_loss_cannot_take_are_offered_one_that_can():
    project = type_rows(npl.load("and"), Table.typed([[0, 0, 1], [1, 1, 2]]))
    project = set_learning(set_layer(project, 0, activation="sigmoid"), loss="cross_entropy")
    assert npl.resume(preflight(project).fix(project), 300).scores.train_loss < 1e-3
