"""The logic gates, as truth tables."""

from itertools import product
from math import log2

from neuralplay.data.table import Table

GATES = {
    "and": (0, 0, 0, 1),
    "or": (0, 1, 1, 1),
    "not": (1, 0),
    "nand": (1, 1, 1, 0),
    "nor": (1, 0, 0, 0),
    "xor": (0, 1, 1, 0),
}


def truth_table(gate: str) -> Table:
    outputs = GATES[gate]
    inputs = round(log2(len(outputs)))
    rows = list(product((0, 1), repeat=inputs))
    return Table.numbered(rows, outputs, ("0", "1"))
