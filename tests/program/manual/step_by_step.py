"""Checks the networkx recipe against a walk of single steps, and prints how many walks agreed."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator

import networkx as nx
import rotor

FAR = 10**18


def simulate(graph: nx.Graph, start: Hashable, leaves_first: bool) -> tuple[list[Hashable], int]:
    """The nodes of a walk until its whole state repeats, and the step that first had that state."""
    exits = {node: [to for _, to in graph.edges(node)] for node in graph}
    rotors = dict.fromkeys(graph, 0)
    seen: dict[Hashable, int] = {}
    places: list[Hashable] = []
    node = start
    while (state := (node, *rotors.values())) not in seen:
        seen[state] = len(places)
        places.append(node)
        before = rotors[node]
        rotors[node] = (before + 1) % len(exits[node])
        node = exits[node][before if leaves_first else rotors[node]]
    return places, seen[state]


def check(graph: nx.Graph, start: Hashable, leaves_first: bool) -> None:
    places, lock_in = simulate(graph, start, leaves_first)
    cycle = places[lock_in:]
    first_visits = {node: places.index(node) for node in set(places)}

    def after(steps: int) -> Hashable:
        return places[steps] if steps < lock_in else cycle[(steps - lock_in) % len(cycle)]

    walk = rotor.Walk(graph, start, leaves_first)
    assert (walk.lock_in_time, walk.cycle_length) == (lock_in, len(cycle))
    assert walk.first_visits() == first_visits
    assert walk.cover_time == max(first_visits.values())
    moments = [*range(300), FAR]
    assert rotor.ask(graph, start, moments, leaves_first) == list(map(after, moments))
    for steps in 0, lock_in // 2, len(places) + 1, FAR:
        laps = max(steps - lock_in, 0) // len(cycle)
        counts = Counter(after(step) for step in range(1, steps - laps * len(cycle) + 1))
        right = {node: counts[node] + laps * cycle.count(node) for node in first_visits}
        assert walk.visits(steps) == right


def graphs() -> Iterator[tuple[nx.Graph, Hashable]]:
    path = [*"abacbbdab", ("e", 1), "a"]
    kinds: list[type[nx.Graph]] = [nx.Graph, nx.MultiGraph, nx.DiGraph, nx.MultiDiGraph]
    for kind in kinds:
        yield nx.path_graph(path, kind), "c"
    yield nx.florentine_families_graph().to_directed(), "Medici"
    yield nx.grid_2d_graph(4, 5), (0, 2)
    yield nx.Graph([("far", "away"), (1, 2), (2, 3)]), 2
    for seed in range(20):
        # A ring with any shortcuts, and two nodes that it cannot reach.
        rng = random.Random(seed)
        size = rng.randint(1, 7)
        edges = [(node, (node + 1) % size) for node in range(size)] + [(-1, 0), (-1, -2)]
        edges += [(rng.randrange(size), rng.randrange(size)) for _ in range(rng.randrange(9))]
        rng.shuffle(edges)
        yield nx.MultiDiGraph(edges), rng.randrange(size)


def refusal(edges: list[tuple[Hashable, Hashable]], start: Hashable, max_slots: int = 99) -> str:
    try:
        rotor.Walk(nx.DiGraph(edges), start, max_slots=max_slots)
    except ValueError as error:
        return str(error)
    return "accepted"


walks = [(graph, start, leaves) for graph, start in graphs() for leaves in (False, True)]
for arguments in walks:
    check(*arguments)
print(len(walks), "walks agree")

print(refusal([("a", "b")], "c"))
print(refusal([("out", "a"), ("a", "room 1")], "a"))
print(refusal([("a", "b"), ("b", "a"), ("b", (0, 1)), ((0, 1), (0, 1))], "a"))
print(refusal([("a", "b"), ("b", "a"), ("b", "c"), ("c", "a")], "a", max_slots=4).split(";")[0])
