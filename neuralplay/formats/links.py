"""A TensorFlow Playground link as a set-up. Only the link's text is read, never its page."""

import re
import zlib
from contextlib import suppress
from math import isfinite
from urllib.parse import parse_qsl

from neuralplay.errors import InputError
from neuralplay.experiment.presets import Setup
from neuralplay.text.translation import N_, _
from neuralplay.validation import checked

NOTE = N_(
    "This is the link's experiment. The random draws differ from the Playground's, so losses are comparable, not equal."
)
# Each table goes from the Playground's names to ours.
SHAPES = {"circle": "circle", "xor": "quadrants", "gauss": "clusters", "spiral": "spiral"}
SURFACES = {"reg-plane": "plane", "reg-gauss": "hills"}
ACTIVATIONS = {"tanh": "tanh", "relu": "relu", "sigmoid": "sigmoid", "linear": "identity"}
PENALTIES = {"L1": "l1", "L2": "l2"}
FEATURES = {
    "x": "x1",
    "y": "x2",
    "xSquared": "x1_squared",
    "ySquared": "x2_squared",
    "xTimesY": "x1_x2",
    "sinX": "sin_x1",
    "sinY": "sin_x2",
}
# Hiding one of its controls may hide several of ours.
CONTROLS = {
    "dataset": ["gates", "shapes", "tables"],
    "regDataset": ["gates", "shapes", "tables"],
    "problem": ["problem"],
    "noise": ["noise"],
    "percTrainData": ["held_out"],
    "activation": ["activation"],
    "numHiddenLayers": ["layers"],
    "networkShape": ["neurons"],
    "learningRate": ["rate"],
    "batchSize": ["batch"],
    "regularization": ["penalty"],
    "regularizationRate": ["strength"],
    "initZero": ["more"],
    "showTestData": ["test_points"],
    "discretize": ["hard_edge"],
    "playButton": ["play"],
    "stepButton": ["step"],
    "resetButton": ["reset", "new_weights"],
    **{f"numNodes{index}": [f"neurons{index + 1}"] for index in range(6)},
}


def is_link(text: str) -> bool:
    return re.match(r"\s*(\[.*\]\(|<)?(https?://|playground\.tensorflow\.org|#\w+=)\S*\s*$", text[:10_000]) is not None


class _Fields:
    """The settings after a link's #, by the Playground's names."""

    def __init__(self, link: str) -> None:
        fragment = link.strip().rpartition("#")[2].rstrip(")>.") if "#" in link else ""
        if not fragment and "playground" not in link:
            raise InputError(
                _("This is not a Playground link: it has no settings after a #. The app never fetches a page.")
            )
        fragment = re.sub(r"&(amp;)+", "&", fragment)  # as HTML escapes it
        fragment = re.sub(r"\\(?=[&_])", "", fragment)  # as Markdown does
        self._given = dict(parse_qsl(fragment, keep_blank_values=True))

    def text(self, name: str, default: str = "") -> str:
        return self._given.get(name, default)

    def flag(self, name: str, default: bool = False) -> bool:
        return self.text(name) != "false" if self.text(name) else default

    def number(self, name: str, default: float) -> float:
        with suppress(ValueError):
            value = float(self.text(name) or default)
            if isfinite(value):
                return value
        raise self._not_a_number(name)

    def sizes(self, name: str, default: str) -> list[int]:
        text = self.text(name, default)
        if not re.fullmatch(r"(\d{1,6}(,\d{1,6})*)?", text):
            raise self._not_a_number(name)
        return [int(size) for size in text.split(",") if size]

    @property
    def is_regression(self) -> bool:
        return self.text("problem") == "regression"

    @property
    def seed(self) -> int:
        return zlib.crc32(self.text("seed").encode(errors="replace"))

    def _not_a_number(self, name: str) -> InputError:
        message = _("In the link, {name} is “{text}”, which is not a number.")
        return InputError(message.format(name=name, text=self.text(name)))


def setup_from(link: str) -> Setup:
    fields = _Fields(link)
    setup = {"data": _data(fields), "network": _network(fields), "learning": _learning(fields), "look": _look(fields)}
    return checked(setup, Setup)


def _data(fields: _Fields) -> dict[str, object]:
    noise = fields.number("noise", 0)
    features = [ours for theirs, ours in FEATURES.items() if fields.flag(theirs, default=theirs in ("x", "y"))]
    if not features:
        raise InputError(_("The link turns off every input, so there is nothing to learn from."))
    if fields.is_regression:
        name = SURFACES.get(fields.text("regDataset"), "plane")
    else:
        name = SHAPES.get(fields.text("dataset"), "circle")
    held_out = 100 - round(fields.number("percTrainData", 50))
    return {
        "name": name,
        "points": 1200 if fields.is_regression else 500,
        "noise": 50 if noise > 80 else max(0, round(noise)),
        "held_out": min(max(held_out, 0), 90),
        "seed": fields.seed,
        "features": features,
    }


def _network(fields: _Fields) -> dict[str, object]:
    return {
        "hidden": fields.sizes("networkShape", "4,2"),
        "activation": ACTIVATIONS.get(fields.text("activation"), "tanh"),
        "output": "identity" if fields.is_regression else "tanh",
    }


def _learning(fields: _Fields) -> dict[str, object]:
    return {
        "loss": "squared",
        "rate": fields.number("learningRate", 0.03),
        "batch": round(fields.number("batchSize", 10)),
        "penalty": PENALTIES.get(fields.text("regularization"), "none"),
        "strength": fields.number("regularizationRate", 0),
        "start": "zero" if fields.flag("initZero") else "uniform",
        "seed": fields.seed,
    }


def _look(fields: _Fields) -> dict[str, object]:
    hidden_controls: set[str] = set()
    for theirs, ours in CONTROLS.items():
        if fields.flag(f"{theirs}_hide"):
            hidden_controls.update(ours)
    return {
        "hidden": sorted(hidden_controls),
        "test_points": fields.flag("showTestData"),
        "hard_edge": fields.flag("discretize"),
    }
