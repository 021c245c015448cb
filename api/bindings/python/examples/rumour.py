"""Maki and Thompson's rumour, in a mixed crowd. Usage: rumour.py [FIGURE.png]

A spreader tells one person after another, and gives up on meeting one who has already heard.
In a large crowd the rumour dies having reached 79.7%.
"""

import sys

import pandas

import kith

EXPECTED = 0.7968  # The root of r = 1 - exp(-2r).

MODEL = {
    "config": {"waitForChange": True, "targets": 1, "meetMax": 0},
    "actions": [
        {
            "id": "tell",
            "target": "person",
            "minutes": [1, 3],
            "base": 1,
            "who": "var.spreading",
            "then": [
                "var.spreading=(not target.var.heard)",
                "target.var.spreading=(target.var.spreading or not target.var.heard)",
                "target.var.heard",
            ],
        }
    ],
}


def crowd(size: int) -> dict[str, object]:
    people = pandas.DataFrame({"id": range(size)})
    people.loc[0, ["heard", "spreading"]] = True
    return kith.from_tables(people, base=MODEL)


def reach(world: dict[str, object], runs: int, jobs: int | None = None) -> pandas.Series:
    """The share who have heard when the rumour dies, for each seed."""
    rows = kith.sweep(
        world,
        days=30,
        seeds=range(runs),
        measure={"heard": "var.heard"},
        stop="count(var.spreading) == 0",
        jobs=jobs,
    )
    return rows.groupby("seed").heard.last()


if __name__ == "__main__":
    heard = reach(crowd(1000), runs=500)
    print(f"{heard.mean():.2%} ± {heard.sem():.2%} heard; the theory gives {EXPECTED:.1%}")
    axes = heard.plot.hist(bins=25, figsize=(6, 3))
    axes.axvline(EXPECTED, color="black", label="Theory: 79.7%")
    axes.set(xlabel="Share of 1,000 who heard", ylabel="Runs")
    axes.legend()
    axes.figure.savefig(sys.argv[1] if sys.argv[1:] else "rumour.png", bbox_inches="tight")
