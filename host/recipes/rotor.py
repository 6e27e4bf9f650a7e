"""Rotor walks on networkx graphs, answered by the command `farwalk`."""

import json
import re
import subprocess
from collections.abc import Hashable, Iterable, Sequence

import networkx as nx


class Walk:
    """A rotor walk from `start`. Nodes that `start` cannot reach are left out.

    Each node's rotor goes round its edges in the graph's order. It turns before the walker
    leaves, or with `leaves_first` after. `max_slots` limits the cycle on a directed graph.
    A graph that cannot be walked raises a ValueError that names the cause.
    """

    def __init__(
        self, graph: nx.Graph, start: Hashable, leaves_first: bool = False, max_slots: int = 2**24
    ) -> None:
        if start not in graph:
            raise ValueError(f"node {start!r} is not in the graph")
        reached = nx.descendants(graph, start) | {start}
        self.nodes: list[Hashable] = [node for node in graph if node in reached]
        room = {node: number for number, node in enumerate(self.nodes, 1)}

        self._lists = []
        for node in self.nodes:
            exits = [room[to] for _, to in graph.edges(node)]
            if leaves_first:
                exits = exits[-1:] + exits[:-1]
            self._lists.append(" ".join(map(str, [len(exits), *exits])))
        self._options = [f"--start={room[start]}"]
        if graph.is_directed():
            self._options += ["--one-way", f"--max-slots={max_slots}"]

        facts = json.loads(self._run(["info", "maze", "--json"]))
        self.lock_in_time: int = facts["settles_after"]
        self.cycle_length: int = facts["cycle_steps"]
        self.cover_time: int = facts["covered_after"]

    def positions(self, steps: Iterable[int]) -> list[Hashable]:
        """The node that the walker is in after each number of steps."""
        return [self.nodes[int(room) - 1] for room in self._run(["maze"], list(steps)).split()]

    def visits(self, steps: int) -> dict[Hashable, int]:
        """For each node, how many of the first `steps` steps enter it."""
        return self._snapshot(steps, "visits")

    def first_visits(self) -> dict[Hashable, int]:
        """For each node, the step that first enters it. That is 0 for the start."""
        return self._snapshot(0, "first_visit")

    def _snapshot(self, steps: int, column: str) -> dict[Hashable, int]:
        heading, *rows = self._run(["snapshot", "maze", f"--after={steps}"]).splitlines()
        position = heading.split().index(column)
        return {node: int(row.split()[position]) for node, row in zip(self.nodes, rows)}

    def _run(self, arguments: list[str], steps: Sequence[int] = ()) -> str:
        text = "\n".join([f"{len(self.nodes)} {len(steps)}", *self._lists, *map(str, steps)])
        command = ["farwalk", *arguments, *self._options]
        ran = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
        if ran.returncode != 0:
            raise ValueError(self._in_graph_terms(ran.stderr or f"farwalk gave {ran.returncode}"))
        return ran.stdout

    def _in_graph_terms(self, message: str) -> str:
        message = re.sub(r"^farwalk: <stdin>:\d+: ", "", message.splitlines()[0])
        message = message.replace("--max-slots", "max_slots")
        return re.sub(r"room (\d+)", lambda room: f"node {self.nodes[int(room[1]) - 1]!r}", message)


def ask(
    graph: nx.Graph, start: Hashable, steps: Iterable[int], leaves_first: bool = False
) -> list[Hashable]:
    """The node that the walker is in after each number of steps."""
    return Walk(graph, start, leaves_first).positions(steps)
