from pathlib import Path

import networkx
import pandas
import pytest

import kith

PEOPLE = "id,age,trait.wit,club,score\n007,34,0.9,chess,2\nNA,9.5,,darts,NA\nZoë Ash,,0.2,chess,3\n"
TIES = "source,target,regard\n007,NA,0.8\nNA,007,0.1\nZoë Ash,007,\n"


def build(folder: Path, people: str = PEOPLE, ties: str = TIES) -> dict[str, object]:
    (folder / "people.csv").write_bytes(people.encode())
    (folder / "ties.csv").write_bytes(ties.encode())
    return kith.from_tables(folder / "people.csv", folder / "ties.csv")


def test_columns_become_ages_traits_variables_and_ties(tmp_path: Path) -> None:
    world = kith.World(build(tmp_path))
    frame = world.people(age="age", wit="trait.wit", club="var.club", score="var.score + 0")
    assert frame.reset_index().values.tolist() == [
        ["007", 34, 0.9, "chess", 2],
        ["NA", 9.5, 0.5, "darts", 0],
        ["Zoë_Ash", 30, 0.2, "chess", 3],
    ]
    assert {person["id"]: person["regard"] for person in build(tmp_path)["people"]} == {
        "007": {"NA": 0.8, "Zoë_Ash": 0.5},
        "NA": {"007": 0.1},
        "Zoë_Ash": {"007": 0.5},
    }
    world.advance(hours=5)
    assert world.look("eval", expr="met:NA", person="007") > 0


@pytest.mark.parametrize(
    "people",
    [
        "\ufeff" + PEOPLE.replace("\n", "\r\n"),
        PEOPLE.replace("\n", "\n\n") + ",,,,\n",
        PEOPLE.replace(",", " , "),
        PEOPLE.replace("id,age,trait.wit,club", "ID,Age,TRAIT.WIT,Club"),
        PEOPLE.replace(",", "\t"),
        PEOPLE.replace(",", ";").replace("0.", "0,"),
        PEOPLE.replace("ë", "e\u0308"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_world(tmp_path: Path, people: str) -> None:
    assert build(tmp_path, people) == build(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("0.2", "1.2", ("people", 4, "trait.wit")),
        ("9.5", "nine", ("people", 3, "age")),
        ("9.5", "-1", ("people", 3, "age")),
        ("chess,3", 'chess,"1,5"', ("people", 4, "score")),
        ("Zoë Ash,,", "007,,", ("people", 4, "id")),
        ("id,age", "id,age (years)", ("people", None, "age (years)")),
        ("id,age", "Survey\nid,age", ("people", None, None)),
        ("NA,007", "NA,008", ("ties", 3, "target")),
        ("0.8", "8", ("ties", 2, "regard")),
        ("NA,007", "007,NA", ("ties", 3, "regard")),
    ],
)
def test_a_mistake_has_its_cell(tmp_path: Path, old: str, new: str, where: object) -> None:
    with pytest.raises(kith.KithError) as caught:
        build(tmp_path, PEOPLE.replace(old, new), TIES.replace(old, new))
    assert (caught.value.table, caught.value.row, caught.value.column) == where


def test_frames_join_a_base_with_its_own_year() -> None:
    people = pandas.DataFrame({"id": [1, 2], "age": [20, 40], "groups": ["a; b", None]})
    ties = pandas.DataFrame({"from": [1.0], "to": [2.0], "liking": [-0.3]})
    base = {"start": 480, "moduleConfig": {"cradle": {"year": 1440}}}
    made = kith.from_tables(people.set_index("id"), ties, base=base, directed=True, regard="liking")
    world = kith.World(made)
    assert world.people(age="age", b="member:b").values.tolist() == [[20, True], [40, False]]
    assert list(world.graph().edges(data="regard")) == [("1", "2", -0.3)]
    assert "people" not in base


def test_a_graph_comes_back_whole() -> None:
    club = networkx.karate_club_graph()
    world = kith.World(kith.from_graph(club, base={}))
    assert set(world.graph().edges) == {(str(a), str(b)) for a, b in club.to_directed().edges}
    assert (world.people(club="var.club").club == "Officer").sum() == 17
    assert kith.World(kith.from_graph(world.graph(), base={})).graph().size() == 2 * 78


def test_a_number_that_reads_two_ways_is_refused(tmp_path: Path) -> None:
    with pytest.raises(kith.KithError, match="thousands or decimals"):
        build(tmp_path, "id;money\nann;1.200\n")
