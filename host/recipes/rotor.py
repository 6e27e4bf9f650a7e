"""Rotor walks on networkx graphs."""

import subprocess
from collections.abc import Hashable

import networkx as nx


def ask(
    graph: nx.Graph, start: Hashable, steps: list[int], leaves_first: bool = False
) -> list[Hashable]:
    """The node that the walker is in after each number of steps."""
    names = list(graph)
    room = {name: number for number, name in enumerate(names, 1)}
    lines = [[len(names), len(steps)]]
    for name in names:
        exits = [room[to] for _, to in graph.edges(name)]
        lines.append([len(exits), *(exits[-1:] + exits[:-1] if leaves_first else exits)])
    lines += [[count] for count in steps]
    text = "".join(" ".join(map(str, line)) + "\n" for line in lines)
    command = ["farwalk", "maze", f"--start={room[start]}"]
    rooms = subprocess.check_output(command, input=text, text=True)
    return [names[int(number) - 1] for number in rooms.split()]
