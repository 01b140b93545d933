"""Puts placed tasks in order, as a tree of statements.

Tasks under the same test share one branch unless their dependencies force it open twice, or that
spares copies. Where there is a choice, a register's readers go before its writers, so that it can
be updated in place.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from .graph import Array, Node, Op, Register
from .place import Operand, Region, Task
from .writes import Write

_CUT_COST = 1.5  # Of opening a branch twice, in copies of a register.


@dataclass
class Branch:
    """Runs the block whose set holds the test's value, if there is one."""

    test: Operand
    arms: list[tuple[int, Block]]
    chances: dict[int, float]
    """Of each arm, by its set."""


Block = list[Task | Branch]


@dataclass(eq=False)
class _Unit:
    """Tasks that would best be one statement: a write, or all the arms of a test."""

    left: set[Task] = field(default_factory=set)
    waiting: int = 0
    free: list[Task] = field(default_factory=list)
    """Those that depend on nothing undone outside this unit."""
    values: int = 0
    reads: int = 0
    writes: int = 0


def order(tasks: Sequence[Task]) -> Block:
    return _Arranger(tasks, 0, {}).block


class _Arranger:
    """Orders the tasks within one region. Sets of registers are masks, numbered by `bits`."""

    def __init__(self, tasks: Sequence[Task], depth: int, bits: dict[Register | Array, int]):
        self.block: Block = []
        self._depth = depth
        self._bits = bits
        self._position = {task: number for number, task in enumerate(tasks)}
        self._needs = {task: self._dependencies(task) for task in tasks}
        self._users: dict[Task, list[Task]] = {task: [] for task in tasks}
        self._missing = {task: len(needs) for task, needs in self._needs.items()}
        self._unit: dict[Task, _Unit] = {}
        self._reads: dict[Task, int] = {}
        self._written = 0  # If these are still to be read, they have been copied already.
        self._done: set[Task] = set()
        for task, needs in self._needs.items():
            for need in needs:
                self._users[need].append(task)

        units = self._group(tasks)
        self._free([task for task in tasks if not self._needs[task]])
        while units:
            for unit, chosen in self._next(units):
                self._emit(unit, chosen)
            units = [unit for unit in units if unit.waiting or unit.free]
        for task in tasks:
            self._compute(task)

    def _dependencies(self, task: Task) -> list[Task]:
        return [need for need in dict.fromkeys(task.needs(self._depth)) if need in self._position]

    def _bit(self, target: Register | Array) -> int:
        return self._bits.setdefault(target, 1 << len(self._bits))

    def _group(self, tasks: Sequence[Task]) -> list[_Unit]:
        """Plain computations join no unit: each is emitted just before its first user."""
        by_region: dict[Region, _Unit] = {}
        by_test: dict[Node | None, list[_Unit]] = {}
        reads = self._reads
        for task in tasks:
            reads[task] = 0
            for operand in (*task.operands, *task.tests[self._depth :]):
                if isinstance(operand, Node) and operand.op is Op.READ:
                    reads[task] |= self._bit(operand.param)
            for need in self._needs[task]:
                if need not in self._unit:
                    reads[task] |= reads[need]

            if len(task.region.path) > self._depth:
                region = task.region.path[self._depth]
                if region not in by_region:
                    known = by_test.setdefault(region.test, [])
                    if all(unit.values & region.values for unit in known):
                        known.append(_Unit())
                    by_region[region] = next(u for u in known if not u.values & region.values)
                    by_region[region].values |= region.values
                unit = by_region[region]
            elif isinstance(task.action, Write):
                unit = _Unit()
            else:
                continue
            self._unit[task] = unit
            unit.waiting += 1
            unit.left.add(task)
        units = list(dict.fromkeys(self._unit.values()))
        for unit in units:
            unit.reads, unit.writes = self._accesses(unit.left)
        return units

    def _accesses(self, tasks: Iterable[Task]) -> tuple[int, int]:
        reads = writes = 0
        for task in tasks:
            reads |= self._reads[task]
            if isinstance(task.action, Write):
                writes |= self._bit(task.action.target)
        return reads, writes

    def _free(self, tasks: list[Task]) -> None:
        while tasks:
            task = tasks.pop()
            unit = self._unit.get(task)
            if unit is not None:
                unit.waiting -= 1
                unit.free.append(task)
            for user in self._users[task]:
                if unit is None or self._unit.get(user) is unit:
                    self._missing[user] -= 1
                    if not self._missing[user]:
                        tasks.append(user)

    def _next(self, units: list[_Unit]) -> list[tuple[_Unit, Iterable[Task]]]:
        """A unit is cut in two if it must be, or if that spares the copying of registers."""
        once = twice = 0
        for unit in units:
            once, twice = once | unit.reads, twice | once & unit.reads

        def clashes(unit: _Unit, writes: int, later_reads: int = 0) -> int:
            return (
                writes & (twice | once & ~unit.reads | later_reads) & ~self._written
            ).bit_count()

        whole = [unit for unit in units if not unit.waiting]
        if harmless := [unit for unit in whole if not clashes(unit, unit.writes)]:
            return [(unit, unit.free) for unit in harmless]
        wanted = reduce(or_, (unit.writes for unit in units)) & ~self._written

        def cost(option: tuple[_Unit, set[Task]]) -> tuple[bool, float]:
            """In copies. Tasks that let no others go on come last."""
            unit, tasks = option
            reads, writes = self._accesses(tasks)
            later_reads, _ = self._accesses(unit.left - tasks)
            freed = reads & wanted & ~unit.writes & ~later_reads
            gain = (freed & ~twice).bit_count() + freed.bit_count() / 5 + bool(self._awaited(unit))
            cut = _CUT_COST * (tasks != unit.left)
            return not gain, clashes(unit, writes, later_reads) + cut - gain / 2

        options = [(unit, set(unit.free)) for unit in whole]
        options += [(unit, urgent) for unit in units if (urgent := self._urgent(unit))]
        return [min(options, key=cost)]

    def _urgent(self, unit: _Unit) -> set[Task]:
        """The free tasks that others outside the unit wait for, and those that they need."""
        urgent: set[Task] = set()
        pending = [
            t for t in unit.free if any(self._unit.get(u) is not unit for u in self._users[t])
        ]
        while pending:
            if (task := pending.pop()) not in urgent and task in unit.left:
                urgent.add(task)
                pending += self._needs[task]
        return urgent

    def _awaited(self, unit: _Unit) -> int:
        """How often tasks outside the unit depend on its free ones."""
        return sum(self._unit.get(user) is not unit for t in unit.free for user in self._users[t])

    def _compute(self, task: Task) -> None:
        if task not in self._done and task not in self._unit:
            self._done.add(task)
            for need in self._needs[task]:
                self._compute(need)
            self.block.append(task)

    def _emit(self, unit: _Unit, chosen: Iterable[Task]) -> None:
        tasks = sorted(chosen, key=self._position.__getitem__)
        self._written |= self._accesses(tasks)[1]
        unit.left.difference_update(tasks)
        unit.free = [task for task in unit.free if task in unit.left]
        unit.reads, unit.writes = self._accesses(unit.left)
        for task in tasks:
            for need in self._needs[task]:
                self._compute(need)
        if unit.values:
            arms: dict[int, list[Task]] = {}
            for task in tasks:
                arms.setdefault(task.region.path[self._depth].values, []).append(task)
            depth, bits = self._depth + 1, self._bits
            blocks = [(values, _Arranger(arm, depth, bits).block) for values, arm in arms.items()]
            regions = [arm[0].region.path[self._depth] for arm in arms.values()]
            chances = {region.values: region.own_chance for region in regions}
            self.block.append(Branch(tasks[0].tests[self._depth], blocks, chances))
        else:
            self.block += tasks
        freed = []
        for task in tasks:
            for user in self._users[task]:
                if self._unit.get(user) is not unit:
                    self._missing[user] -= 1
                    if not self._missing[user]:
                        freed.append(user)
        self._free(freed)
