"""Each test of `world` runs on a local world and on a served one."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

import kith

KITH = os.environ["KITH"]
TOKEN = "a-token-for-these-tests-only"
HUT = {
    "needs": [{"id": "thirst", "rise": 0.1, "start": 0}],
    "places": [{"id": "hut"}],
    "people": [
        {"id": "ann", "home": "hut", "traits": {"wit": 0.9}, "regard": {"bø": 0.4}},
        {"id": "bø", "home": "hut"},
    ],
}


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    command = [KITH, "serve", "--listen", "127.0.0.1:0", "--data", tmp_path_factory.mktemp("data")]
    environment = {**os.environ, "KITH_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()


@pytest.fixture(params=["local", "served"])
def world(request: pytest.FixtureRequest) -> kith.BaseWorld:
    if request.param == "local":
        return kith.World(HUT)
    url = f"{request.getfixturevalue('server')}/v1/worlds/{request.function.__name__[:64]}"
    headers = {"Authorization": f"Bearer {TOKEN}"}
    urlopen(Request(url, json.dumps(HUT).encode(), headers, method="PUT"), timeout=60).close()
    return kith.connect(url, TOKEN)


def test_people_are_a_frame(world: kith.BaseWorld) -> None:
    world.advance(hours=1, minutes=30)
    assert world.t == 90
    assert world.people(thirst="need.thirst", wit="2 * trait.wit", at="place").to_dict("index") == {
        "ann": {"thirst": 0.15, "wit": 1.8, "at": "hut"},
        "bø": {"thirst": 0.15, "wit": 1, "at": "hut"},
    }
    assert list(world.people().place) == ["hut", "hut"]
    assert world.view("people/bø")["name"] == "bø"


def test_inputs_show_in_looks_events_and_the_graph(world: kith.BaseWorld) -> None:
    world.advance(days=1.5)
    world.input("bree.grudgeAgainst", {"a": "bø"}, b="ann", by=0.6)
    assert world.look("eval", expr="grudge:ann", person="bø") == 0.6
    events = world.events(type="bree:*", who="bø")
    assert events[["t", "type", "data.against"]].values.tolist() == [[2160, "bree:grudge", "ann"]]
    assert world.events(type="bree:*", until=2000).empty
    assert list(world.events(type="joined")["data.id"]) == ["ann", "bø"]
    graph = world.graph()
    assert graph["bø"]["ann"]["grudge"] == 0.6
    assert graph["ann"]["bø"]["regard"] == 0.396  # It faded by 0.004 at midnight.


def test_a_fork_goes_its_own_way(world: kith.BaseWorld) -> None:
    world.advance(hours=1)
    fork = world.fork()
    assert fork.hash == world.hash == kith.World(world.save()).hash == kith.World(world.log()).hash
    fork.input("remove", id="ann")
    assert list(fork.events(type="gone")["data.id"]) == ["ann"]
    assert (len(fork.people()), len(world.people())) == (1, 2)


def test_a_mistake_has_its_pointer(world: kith.BaseWorld) -> None:
    with pytest.raises(kith.KithError, match='did you mean "ann"') as caught:
        world.input("give", id="anm", item="egg")
    assert (caught.value.status, caught.value.pointer) == (422, "/id")
    assert pickle.loads(pickle.dumps(caught.value)).pointer == "/id"
    with pytest.raises(kith.KithError, match='did you mean "wit"'):
        world.people(wit="trait.witt")
    with pytest.raises(kith.KithError, match="JSON"):
        world.input("give", id="ann", item="egg", count=float("nan"))
    with pytest.raises(kith.KithError, match="length of time"):
        world.advance(days=-1)


def test_a_server_wants_its_token(server: str) -> None:
    with pytest.raises(kith.KithError) as caught:
        kith.connect(f"{server}/v1/worlds/town")
    assert caught.value.status == 401


def test_the_hash_is_the_commands(tmp_path: Path) -> None:
    command = [KITH, "run", "inn", "--days", "1", "--seed", "spring", "--json"]
    with kith.World("inn", seed="spring") as world:
        world.advance(days=1)
        world.save(tmp_path / "saved.json")
    with pytest.raises(kith.KithError, match="closed"):
        world.advance(days=1)
    expected = json.loads(subprocess.check_output(command))["hash"]
    assert kith.World(tmp_path / "saved.json").hash == expected


def test_an_unknown_world_lists_the_bundled_ones() -> None:
    with pytest.raises(kith.KithError, match="scholar, town"):
        kith.World("twon")


def test_worlds_need_no_other_package_or_library() -> None:
    script = (
        "import kith; kith.World('inn').advance(hours=1); print(open('/proc/self/maps').read())"
    )
    loaded = subprocess.check_output([sys.executable, "-S", "-c", script], text=True)
    assert "libkith.so" in loaded
    assert "jansson" not in loaded


@pytest.mark.parametrize(
    "call", ["world.advance(days=9e4)", "kith.sweep('town', days=9e4, measure={'m': 'mood'})"]
)
def test_ctrl_c_stops_a_long_call(call: str) -> None:
    script = f"""
import kith, pandas, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
world = kith.World('town')
try:
    threading.Timer(0.2, print, ['running'], dict(flush=True)).start()
    {call}
except KeyboardInterrupt:
    world.advance(minutes=1)
    print('stopped')
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == b"stopped\n"
        finally:
            process.kill()
