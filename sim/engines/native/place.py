"""Decides in which branches each node is computed.

A node goes as deep into the nest as its users allow. One that several branches need is computed
in each of them, or once above them, whichever is likely to be less work. Even the smallest
selection is a branch: the compiler turns it back into a conditional move where that pays.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .graph import Array, Node, Op, Register
from .profile import Profile
from .writes import Write, conflict, logic_of

_COPY_COST = 0.01
"""What a further copy of a node costs in code size, as a chance of being run."""

_HOISTED, _HOISTED_COMPARISON = 1.3, 3
"""What a node costs above the branches that use it, where its value has to be stored."""


@dataclass(eq=False)
class Region:
    """The code that runs when `test` has one of `values`, within the enclosing region."""

    profile: Profile
    parent: Region | None = None
    test: Node | None = None
    values: int = 0
    chance: float = 1
    path: tuple[Region, ...] = ()
    """The regions from the outermost branch down to this one."""
    known: dict[Node, int] = field(default_factory=dict)
    """The values that each enclosing test can have here."""
    children: dict[tuple[Node, int], Region] = field(default_factory=dict)

    @property
    def own_chance(self) -> float:
        """That the test leads here, once the enclosing region has been entered."""
        return self.chance / self.parent.chance if self.parent else 1


@dataclass(eq=False)
class Variable:
    """A node's value, computed in one region."""

    node: Node
    number: int
    tasks: list[Task] = field(default_factory=list)


Operand = Variable | Node
"""Constants and registers stand for themselves."""


@dataclass(eq=False)
class Task:
    """A statement: `action` is a write, the operation of `result`, or None to copy into it."""

    region: Region
    action: Write | Node | None
    operands: list[Operand]
    result: Variable | None = None
    tests: list[Operand] = field(default_factory=list)
    """The test of each region on the path."""
    after: list[Task] = field(default_factory=list)

    def needs(self, depth: int = 0) -> list[Task]:
        """The tasks that must come first, given that the outer `depth` branches are open."""
        needs = list(self.after)
        for operand in (*self.operands, *self.tests[depth:]):
            if isinstance(operand, Variable):
                needs += operand.tasks
        return needs


def place(writes: Sequence[Write], profile: Profile) -> list[Task]:
    """The tasks that carry out the writes, each after those that it depends on."""
    ordered: dict[Task, None] = {}

    def visit(task: Task) -> None:
        if task not in ordered:
            for need in task.needs():
                visit(need)
            ordered[task] = None

    for task in _Placer(writes, profile).tasks():
        visit(task)
    return list(ordered)


def usage(writes: Sequence[Write], profile: Profile) -> dict[Node, float]:
    """How often each node is worked out in an average clock."""
    return _Placer(writes, profile).usage()


class _Placer:
    def __init__(self, writes: Sequence[Write], profile: Profile) -> None:
        nodes = logic_of(writes)
        self._top = Region(profile, chance=profile.weight)
        self._uses: dict[Node, dict[Region, None]] = {node: {} for node in nodes}
        self._variables: dict[tuple[Node, Region], Operand] = {}
        self._tests: dict[Region, list[Operand]] = {self._top: []}
        self._tasks: list[Task] = []

        self._writes = [(write, self._guarded(write)) for write in writes]
        self._plans = [
            (node, region, self._plan(node, region))
            for node in reversed(nodes)
            if node.args
            for region in _choose(node, self._uses[node])
        ]

    def usage(self) -> dict[Node, float]:
        chances: dict[Node, float] = {}
        for node, region, _ in self._plans:
            chances[node] = chances.get(node, 0) + region.chance
        return chances

    def tasks(self) -> list[Task]:
        for node, region, plan in reversed(self._plans):
            self._compute(node, region, plan)
        self._add_writes()
        for task in self._tasks:
            task.tests = self._tests_of(task.region)
        return self._tasks

    # From users to arguments: where each node is needed.

    def _enter(self, region: Region, test: Node, values: int) -> Region:
        self._uses[test][region] = None
        if (test, values) not in region.children:
            chance = region.chance * region.profile.chance(test, values)
            child = Region(region.profile.given(test, values), region, test, values, chance)
            child.known = {**region.known, test: values}
            child.path = (*region.path, child)
            region.children[test, values] = child
        return region.children[test, values]

    def _guarded(self, write: Write) -> Region:
        region = self._top
        for test, values in write.guard:
            region = self._enter(region, test, values)
        for operand in write.operands:
            self._uses[operand][region] = None
        return region

    def _plan(self, node: Node, region: Region) -> list[tuple[Region, Node]] | None:
        """The copies that make a selection, or None if the node is a plain expression."""
        copies = self._branches(node, region) if node.op is Op.SELECT else None
        for where, arg in copies or [(region, arg) for arg in node.args]:
            self._uses[arg][where] = None
        return copies

    def _branches(self, node: Node, region: Region) -> list[tuple[Region, Node]] | None:
        test, *arms = node.args
        possible = region.known.get(test, test.all_values)
        cases = [(v & possible, arm) for v, arm in zip(node.param, arms, strict=True)]
        cases = [(values, arm) for values, arm in cases if values]
        if len(cases) == 1:
            return [(region, cases[0][1])]
        if test.mask != 1 and all(arm.is_const for arm in arms):
            return None  # A table.
        default = max(cases, key=lambda case: case[0].bit_count())
        if test.mask != 1 and not default[1].args:
            # Set first, a default needs no case of its own, which other selections might split.
            cases.remove(default)
            return [(region, default[1])] + [(self._enter(region, test, v), a) for v, a in cases]
        return [(self._enter(region, test, values), arm) for values, arm in cases]

    # From arguments to users: the tasks.

    def _operand(self, node: Node, region: Region) -> Operand:
        if not node.args:
            return node
        while (node, region) not in self._variables:
            assert region.parent is not None
            region = region.parent
        return self._variables[node, region]

    def _tests_of(self, region: Region) -> list[Operand]:
        if region not in self._tests:
            assert region.parent is not None and region.test is not None
            own = self._operand(region.test, region.parent)
            self._tests[region] = [*self._tests_of(region.parent), own]
        return self._tests[region]

    def _add(self, region: Region, action: Write | Node | None, args: Iterable[Node]) -> Task:
        task = Task(region, action, [self._operand(arg, region) for arg in args])
        self._tasks.append(task)
        return task

    def _compute(self, node: Node, region: Region, plan: list[tuple[Region, Node]] | None) -> None:
        variable = self._variables[node, region] = Variable(node, len(self._variables))
        if plan is None:
            variable.tasks = [self._add(region, node, node.args)]
        else:
            variable.tasks = [self._add(where, None, [arm]) for where, arm in plan]
        first = variable.tasks[0]
        for task in variable.tasks:
            task.result = variable
            if task is not first and first.region is region:
                task.after.append(first)

    def _add_writes(self) -> None:
        loads: dict[Register | Array, list[Task]] = {}
        for task in self._tasks:
            if isinstance(task.action, Node) and task.action.op is Op.LOAD:
                loads.setdefault(task.action.param, []).append(task)
        earlier: dict[Register | Array, list[tuple[Write, Task]]] = {}
        for write, region in self._writes:
            task = self._add(region, write, write.operands)
            task.after += loads.get(write.target, ())
            for other, before in earlier.setdefault(write.target, []):
                if conflict(other, write):
                    task.after.append(before)
            earlier[write.target].append((write, task))


def _choose(node: Node, uses: dict[Region, None]) -> list[Region]:
    """The cheapest set of regions such that each use lies within one."""
    if len(uses) <= 1:
        return list(uses)
    hoisted = _HOISTED_COMPARISON if node.op in (Op.EQ, Op.LT) else _HOISTED
    levels: dict[int, dict[Region, tuple[float, list[Region]]]] = {}
    for region in uses:
        levels.setdefault(len(region.path), {})[region] = 0, []
    for depth in range(max(levels), -1, -1):
        for region, (cost, chosen) in levels[depth].items():
            here = region.chance * (1 if region in uses else hoisted) + _COPY_COST
            if region in uses or here <= cost:
                cost, chosen = here, [region]
            if region.parent is not None:
                above = levels.setdefault(depth - 1, {})
                so_far, others = above.get(region.parent, (0, []))
                above[region.parent] = so_far + cost, others + chosen
    return chosen
