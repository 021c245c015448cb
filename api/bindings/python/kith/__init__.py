"""kith, a deterministic social simulation: worlds, sweeps, and definitions from tables."""

from kith._errors import KithError
from kith._local import World
from kith._remote import ServedWorld, connect
from kith._sweep import sweep
from kith._tables import from_graph, from_tables
from kith._world import BaseWorld

__all__ = [
    "BaseWorld",
    "KithError",
    "ServedWorld",
    "World",
    "connect",
    "from_graph",
    "from_tables",
    "sweep",
]
