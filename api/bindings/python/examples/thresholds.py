"""Granovetter's thresholds. Usage: thresholds.py [FIGURE.png]

Each person joins a riot once a certain percentage of the crowd has. With thresholds spread normally
about 25, a spread of about 12.2 is the difference between some 6% rioting and nearly everyone.
"""

import sys
from statistics import NormalDist

import pandas

import kith

SIZE = 1000

MODEL = {
    "config": {"idle": 1, "meetMax": 0},
    "facts": {"spread": 0, "percent": 0},
    "terms": {"tempted": "= not var.rioting and 25 + fact:spread * var.z <= fact:percent"},
    "actions": [
        {
            "id": "join",
            "minutes": 1,
            "base": 1,
            "if": "tempted",
            "then": ["var.rioting", f"fact:percent+={100 / SIZE}"],
        }
    ],
}


def rioting(spreads: str | list[float]) -> pandas.Series:
    """The percentage who riot in the end, for each spread of thresholds."""
    scores = [NormalDist().inv_cdf((i + 0.5) / SIZE) for i in range(SIZE)]
    rows = kith.sweep(
        kith.from_tables(pandas.DataFrame({"id": range(SIZE), "z": scores}), base=MODEL),
        days=1,
        set={"facts.spread": spreads},
        measure={"rioting": "100 * mean(var.rioting)"},
        stop="count(tempted) == 0",
    )
    return rows.groupby("facts.spread").rioting.last()


if __name__ == "__main__":
    ends = rioting("8..16:0.1")
    jump = ends.diff().idxmax()
    print(f"At a spread of {jump}, the riot jumps from {ends.shift()[jump]}% to {ends[jump]}%")
    axes = ends.plot(style=".", label="kith", figsize=(6, 3))
    axes.axvline(12.2, color="black", linewidth=1, label="Granovetter: 12.2")
    axes.set(xlabel="Standard deviation of thresholds", ylabel="Percentage rioting")
    axes.legend()
    axes.figure.savefig(sys.argv[1] if sys.argv[1:] else "thresholds.png", bbox_inches="tight")
