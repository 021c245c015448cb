import io
import os
import subprocess
from pathlib import Path

import networkx
import numpy
import pandas
import pytest

import kith

HUT = {
    "needs": [{"id": "thirst", "rise": 0.1, "start": 0}],
    "places": [{"id": "hut"}],
    "people": [{"id": "a&b", "name": '<"A">\n\x01', "regard": {"bo": 0.4}}, {"id": "bo"}],
}


def test_the_rows_are_the_commands() -> None:
    options = "--days 1 --seeds 1..3 --set gossip.gossip=0..1:0.5 --by at=place --measure m=mood"
    text = subprocess.check_output([os.environ["KITH"], "run", "inn", *options.split()])
    frame = kith.sweep(
        "inn",
        days=1,
        seeds=range(1, 4),
        set={"gossip.gossip": numpy.linspace(0, 1, 3)},
        by={"at": "place"},
        measure={"m": "mood"},
        jobs=3,
    )
    pandas.testing.assert_frame_equal(frame, pandas.read_csv(io.BytesIO(text)))


def test_a_failed_run_is_named_and_spares_the_rest() -> None:
    with pytest.warns(RuntimeWarning, match="1 of 2 runs failed"):
        frame = kith.sweep(HUT, hours=1, set={"core.needs": [-1, 2]}, measure={"m": "need.thirst"})
    assert frame.values.tolist() == [["kith", 2, 0, 0], ["kith", 2, 60, 0.2]]
    assert "core.needs -1" in frame.attrs["failures"][0]


def test_a_wrong_measure_has_its_pointer() -> None:
    with pytest.raises(kith.KithError, match='did you mean "temper"') as caught:
        kith.sweep("town", days=1, measure={"m": "trait.temprr"})
    assert caught.value.pointer == "/measure/m"


def test_a_trait_that_arrives_later_can_be_measured() -> None:
    arrival = {"t": 5, "method": "person", "args": {"id": "cy", "def": {"traits": {"wit": 0.8}}}}
    frame = kith.sweep(HUT, hours=1, inputs=[arrival], measure={"wit": "trait.wit"})
    assert list(frame.wit) == [0.5, 0.6]


def test_networkx_reads_the_graph_that_is_kept(tmp_path: Path) -> None:
    kith.sweep(HUT, hours=1, keep=["graph", "log"], keep_in=tmp_path)
    graph = networkx.read_graphml(tmp_path / "1.graphml")
    assert graph.nodes["a&b"]["name"] == '<"A">\n\ufffd'
    assert list(graph.edges(data="regard")) == [("a&b", "bo", 0.4)]
    assert kith.World(tmp_path / "1.log").t == 60
    with pytest.raises(kith.KithError, match="not empty"):
        kith.sweep(HUT, hours=1, keep=["graph"], keep_in=tmp_path)
