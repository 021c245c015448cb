"""The same rumour along a small-world network. Usage: small_world.py [FIGURE.png]

On a ring of neighbours it dies near its source. Zanette found that once enough ties are rewired at
random, it reaches a share of the whole. A model in plain Python checks kith's figures.
"""

import heapq
import random
import sys

import networkx
import pandas
from rumour import MODEL, reach

import kith


def network(rewired: float) -> networkx.Graph:
    """Watts and Strogatz's, with 200 people and 600 ties."""
    return networkx.connected_watts_strogatz_graph(200, 6, rewired, seed=1)


def in_kith(graph: networkx.Graph, runs: int) -> pandas.Series:
    graph = graph.copy()
    graph.nodes[0].update(heard=True, spreading=True)
    model = {**MODEL, "config": {**MODEL["config"], "alongTies": True}}
    return reach(kith.from_graph(graph, base=model), runs)


def plain_run(graph: networkx.Graph, luck: random.Random) -> float:
    heard = {0}
    calls = [(luck.uniform(1, 3), 0)]
    while calls:
        now, teller = heapq.heappop(calls)
        listener = luck.choice(list(graph[teller]))
        if listener not in heard:
            heard.add(listener)
            for spreader in (teller, listener):
                heapq.heappush(calls, (now + luck.uniform(1, 3), spreader))
    return len(heard) / len(graph)


def in_python(graph: networkx.Graph, runs: int) -> pandas.Series:
    return pandas.Series([plain_run(graph, random.Random(seed)) for seed in range(runs)])


if __name__ == "__main__":
    graphs = {rewired: network(rewired) for rewired in (0.01, 0.03, 0.1, 0.2, 0.5, 1)}
    means = pandas.DataFrame(
        {
            name: {rewired: model(graph, 500).mean() for rewired, graph in graphs.items()}
            for name, model in (("Plain Python", in_python), ("kith", in_kith))
        }
    )
    print(means.round(3))
    axes = means.plot(logx=True, style=["-", "o"], figsize=(6, 3))
    axes.set(xlabel="Share of ties rewired", ylabel="Share who heard")
    axes.figure.savefig(sys.argv[1] if sys.argv[1:] else "small_world.png", bbox_inches="tight")
