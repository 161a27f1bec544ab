import numpy as np
from numpy.testing import assert_allclose

import neuralplay as npl
from neuralplay.analysis.landscape import landscape
from neuralplay.analysis.samples import training_samples
from neuralplay.analysis.slope import mean_gradient


def test_the_arrow_is_of_all_the_rows_though_the_grid_has_time_for_only_some():
    state = npl.resume(npl.load("spiral"), 30).now
    found = landscape(state, (0, 1), ((-1, 1), (-1, 1)), seconds=0.01)
    every_row = training_samples(state, state.data.train_count)
    assert_allclose(found.downhill, -mean_gradient(state, every_row)[:2])
    assert np.isfinite(found.losses).all()
