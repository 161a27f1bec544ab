"""A TensorFlow Playground link as a set-up. Only the link's text is read, never its page."""

import re
import zlib
from math import isfinite
from urllib.parse import parse_qsl

from neuralplay.errors import InputError
from neuralplay.experiment.presets import Setup
from neuralplay.text.translation import N_, _
from neuralplay.validation import checked

NOTE = N_(
    "This is the link's experiment. The random draws differ from the Playground's, so losses are comparable, not equal."
)
SHAPES = {"circle": "circle", "xor": "quadrants", "gauss": "clusters", "spiral": "spiral"}
SURFACES = {"reg-plane": "plane", "reg-gauss": "hills"}
ACTIVATIONS = {"tanh": "tanh", "relu": "relu", "sigmoid": "sigmoid", "linear": "identity"}
FEATURES = {
    "x": "x1",
    "y": "x2",
    "xSquared": "x1_squared",
    "ySquared": "x2_squared",
    "xTimesY": "x1_x2",
    "sinX": "sin_x1",
    "sinY": "sin_x2",
}
CONTROLS = {
    "dataset": "gates shapes tables", "regDataset": "gates shapes tables", "problem": "problem", "noise": "noise", "percTrainData": "held_out",
    "activation": "activation", "numHiddenLayers": "layers", "networkShape": "neurons", "learningRate": "rate",
    "batchSize": "batch", "regularization": "penalty", "regularizationRate": "strength", "initZero": "more",
    "showTestData": "test_points", "discretize": "hard_edge", "playButton": "play", "stepButton": "step",
    "resetButton": "reset new_weights",
} | {f"numNodes{index}": f"neurons{index + 1}" for index in range(6)}  # fmt: skip


def is_link(text: str) -> bool:
    return re.match(r"\s*(\[.*\]\(|<)?(https?://|playground\.tensorflow\.org|#\w+=)\S*\s*$", text[:10_000]) is not None


def setup_from(link: str) -> Setup:
    fragment = link.strip().rpartition("#")[2].rstrip(")>.") if "#" in link else ""
    if not fragment and "playground" not in link:
        raise InputError(
            _("This is not a Playground link: it has no settings after a #. The app never fetches a page.")
        )
    fragment = re.sub(r"\\(?=[&_])", "", re.sub(r"&(amp;)+", "&", fragment))
    given = dict(parse_qsl(fragment, keep_blank_values=True))

    def flag(name: str, default: bool = False) -> bool:
        return given[name] != "false" if given.get(name) else default

    def number(name: str, default: float) -> float:
        try:
            if isfinite(value := float(given.get(name) or default)):
                return value
        except ValueError:
            pass
        raise InputError(
            _("In the link, {name} is “{text}”, which is not a number.").format(name=name, text=given[name])
        )

    regression, noise = given.get("problem") == "regression", number("noise", 0)
    seed = zlib.crc32(given.get("seed", "").encode(errors="replace"))
    features = [ours for theirs, ours in FEATURES.items() if flag(theirs, default=theirs in ("x", "y"))]
    if not features:
        raise InputError(_("The link turns off every input, so there is nothing to learn from."))
    sizes = given.get("networkShape", "4,2")
    if not re.fullmatch(r"(\d{1,6}(,\d{1,6})*)?", sizes):
        raise InputError(
            _("In the link, {name} is “{text}”, which is not a number.").format(name="networkShape", text=sizes)
        )
    setup = {
        "data": {
            "name": SURFACES.get(given.get("regDataset", ""), "plane")
            if regression
            else SHAPES.get(given.get("dataset", ""), "circle"),
            "points": 1200 if regression else 500,
            "noise": 50 if noise > 80 else max(0, round(noise)),
            "held_out": min(max(100 - round(number("percTrainData", 50)), 0), 90),
            "seed": seed,
            "features": features,
        },
        "network": {
            "hidden": [int(size) for size in sizes.split(",") if size],
            "activation": ACTIVATIONS.get(given.get("activation", ""), "tanh"),
            "output": "identity" if regression else "tanh",
        },
        "learning": {
            "loss": "squared",
            "rate": number("learningRate", 0.03),
            "batch": round(number("batchSize", 10)),
            "penalty": {"L1": "l1", "L2": "l2"}.get(given.get("regularization", ""), "none"),
            "strength": number("regularizationRate", 0),
            "start": "zero" if flag("initZero") else "uniform",
            "seed": seed,
        },
        "look": {
            "hidden": sorted(
                {name for theirs, ours in CONTROLS.items() if flag(f"{theirs}_hide") for name in ours.split()}
            ),
            "test_points": flag("showTestData"),
            "hard_edge": flag("discretize"),
        },
    }
    return checked(setup, Setup)
