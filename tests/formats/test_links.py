import numpy as np
import pytest

import neuralplay as npl
from neuralplay.formats.links import is_link, setup_from

SITE = "https://playground.tensorflow.org/#"


def test_defaults_and_leniency():
    assert setup_from(SITE + "activation=swish&noise=&new=1&cosX=true") == setup_from(
        "https://playground.tensorflow.org"
    )
    setup = setup_from(SITE + "noise=81&networkShape=&x=false&sinY=1&regularizationRate=0.1&percTrainData=70")
    assert (setup.data.noise, setup.data.held_out, setup.data.features) == (50, 30, ("x2", "sin_x2"))
    assert (setup.network.hidden, setup.learning.penalty) == ((), "none")


@pytest.mark.parametrize(
    "link",
    [
        SITE + "dataset=xor&amp;noise_hide=true",
        f"[this]({SITE}dataset=xor\\&noise\\_hide=true)",
        " https://example.org/a?b=c#dataset=xor&noise_hide=true\n",
    ],
)
def test_links_as_they_are_pasted(link):
    setup = setup_from(link)
    assert is_link(link)
    assert (setup.data.name, setup.look.hidden_controls) == ("quadrants", ("noise",))


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (SITE + "learningRate=fast", "learningRate"),
        (SITE + "networkShape=9999", "512"),
        (SITE + "x=false&y=false", "every input"),
        ("https://example.org/data.csv", "never fetches"),
    ],
)
def test_bad_links(link, message):
    with pytest.raises(npl.InputError, match=message):
        setup_from(link)


@pytest.mark.parametrize(
    ("settings", "p10", "p90"),
    [
        ("learningRate=0.1&networkShape=2&percTrainData=70", 0.222, 0.327),
        ("dataset=xor&networkShape=&x=false&y=false&xTimesY=true", 0.00154, 0.00511),
    ],
)
def test_losses_are_like_the_playgrounds(settings, p10, p90):
    losses = [
        npl.resume(setup_from(f"{SITE}{settings}&seed={seed}").project(), 200).scores.test_loss for seed in range(21)
    ]
    assert 0.9 * p10 <= np.median(losses) <= 1.1 * p90
