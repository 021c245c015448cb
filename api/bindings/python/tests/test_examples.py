"""The published results. Seeds are fixed, and a mean may stray by four standard errors."""

import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import rumour
import small_world
import thresholds


def test_the_rumour_reaches_four_fifths_of_a_crowd() -> None:
    heard = rumour.reach(rumour.crowd(1000), runs=200)
    # Watson's limit: the variance of the share is 0.2727 / size.
    spread = math.sqrt(0.2727 / 1000)
    assert heard.mean() == pytest.approx(0.7968, abs=4 * spread / math.sqrt(200))
    assert heard.std() == pytest.approx(spread, rel=0.2)


@pytest.mark.parametrize("rewired", [0.01, 0.2, 1])
def test_the_rumour_along_ties_matches_plain_python(rewired: float) -> None:
    graph = small_world.network(rewired)
    ours, plain = small_world.in_kith(graph, 600), small_world.in_python(graph, 600)
    assert ours.mean() == pytest.approx(plain.mean(), abs=4 * math.hypot(ours.sem(), plain.sem()))


def test_a_riot_takes_off_at_the_critical_spread() -> None:
    ends = thresholds.rioting([12.1, 12.3])
    assert 3 < ends[12.1] < 7
    assert ends[12.3] == 100


@pytest.mark.parametrize("name", ["rumour", "small_world", "thresholds"])
def test_each_example_draws_its_figure(name: str, tmp_path: Path) -> None:
    subprocess.run([sys.executable, sys.modules[name].__file__], cwd=tmp_path, check=True)
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["python", "language-models"])
def test_the_guide_runs(name: str, tmp_path: Path) -> None:
    page = (Path(os.environ["KITH_DOCS"]) / f"guide/{name}.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)
