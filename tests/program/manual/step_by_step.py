"""Prints whether the networkx recipe agrees with a walk of single steps, on each class of graph."""

from collections.abc import Hashable

import networkx as nx
import rotor


def walk(graph: nx.Graph, start: Hashable, leaves_first: bool) -> list[Hashable]:
    places, turns = [start], dict.fromkeys(graph, 0 if leaves_first else 1)
    for _ in range(299):
        exits = [to for _, to in graph.edges(places[-1])]
        turns[places[-1]] += 1
        places.append(exits[(turns[places[-1]] - 1) % len(exits)])
    return places


path = [*"abacbbdab", ("e", 1), "a"]
kinds: list[type[nx.Graph]] = [nx.Graph, nx.MultiGraph, nx.MultiDiGraph]
graphs = [nx.path_graph(path, kind) for kind in kinds]
for graph in *graphs, nx.florentine_families_graph().to_directed(), nx.grid_2d_graph(4, 5):
    for leaves_first in False, True:
        start = list(graph)[2]
        asked = rotor.ask(graph, start, list(range(300)), leaves_first)
        print(asked == walk(graph, start, leaves_first))
