"""Small tables with the quirks of real ones."""

import csv

import numpy as np

NASTY = ['say "hi"\nnow', "<b>bold</b>", "=1+1", "'''); raise SystemExit #"]


def write_birds(path, count=240):
    """Like the Palmer penguins: the target first, text inputs, very different scales, and NA."""
    rng = np.random.default_rng(0)
    kinds = {"Finch": (39, 18.3, 3700), "Gull": (49, 18.4, 3730), "Tern": (47.5, 15, 5070)}
    rows = [["species", "island", "bill_mm", "depth_mm", "mass_g", "sex"]]
    for index in range(count):
        name = list(kinds)[index * 3 // count]
        bill, depth, mass = rng.normal(kinds[name], (2, 0.8, 400))
        rows.append(
            [
                name,
                rng.choice(["North", "South", "Far Rock"]),
                f"{bill:.1f}",
                f"{depth:.1f}",
                int(mass),
                rng.choice(["male", "female"]),
            ]
        )
    rows[4][2:], rows[9][5] = ["NA"] * 4, "NA"
    return write(path, rows)


def write_nasty(path):
    rng = np.random.default_rng(0)
    return write(path, [NASTY[:3]] + [[rng.normal(), NASTY[index % 2 + 1], NASTY[index % 4]] for index in range(40)])


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
