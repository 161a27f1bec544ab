"""The real data sets that come with the app. resources/data/README.md has their credits."""

from functools import cache
from importlib.resources import files

import numpy as np

from neuralplay.data.table import Heading, Table
from neuralplay.text.translation import N_

SHIPPED = {"iris": N_("Iris"), "digits": N_("Digits")}
PICTURE_SIDES = {"digits": 8}  # in pixels


@cache
def shipped_table(name: str) -> Table:
    """These files are clean, so they need none of the table reader, which is slow to load."""
    header, *lines = files("neuralplay.resources").joinpath(f"data/{name}.csv").read_text("utf-8").splitlines()
    *columns, target = header.split(",")
    classes, targets = np.unique([line.rpartition(",")[2] for line in lines], return_inverse=True)
    values = np.loadtxt(lines, delimiter=",", usecols=range(len(columns)))
    side = PICTURE_SIDES.get(name, 0)
    heading = Heading(tuple(columns), (target,), tuple(classes.tolist()), source=name, picture=side)
    return Table(heading, values, targets[:, None].astype(float))
