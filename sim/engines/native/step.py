"""Runs the passes over the writes of a clock edge, and joins their results into the step's code."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from .activity import find_steady
from .changes import Changes, case_bit
from .costs import Costs, Part
from .emit import Emitter, member
from .graph import FALSE, TRUE, WORD, Graph, Register, ones
from .guards import guard_holds, nest_guards
from .idle import add_fast_paths
from .keep import keep
from .profile import Profile
from .samples import Samples
from .shortcuts import add_shortcuts
from .sink import sink
from .split import Case, split
from .steady import settle
from .tables import tabulate
from .writes import CHANGED, Target, Write

_TEST = Register("test", WORD)


class Step(NamedTuple):
    members: str
    """Of `own`, the struct of the step's own variables. The first is `changed`."""
    clock: str
    changes: Changes


def compile_step(
    graph: Graph,
    emitter: Emitter,
    writes: Sequence[Write],
    samples: Samples,
    parts: Mapping[Target, Part],
    moving: Set[Target] = frozenset(),
) -> Step:
    """`moving` has the registers that change between clocks, and not by these writes."""
    profile, steady = Profile.of(samples), find_steady(graph, writes, samples, moving)
    cases, settled = [], []
    for case in split(graph, Case((), nest_guards(writes, profile), profile), steady):
        first, rest = settle(graph, case.writes, case.profile, steady)
        rest = nest_guards(guard_holds(graph, rest), case.profile)
        rest = add_shortcuts(graph, rest, case.profile, steady)
        rest = add_fast_paths(Costs(graph, rest, case.profile, steady, parts), rest, parts)
        rest = sink(graph, add_shortcuts(graph, rest, case.profile, steady), steady)
        cases.append(case._replace(writes=rest))
        settled.append(first)
    targets = sorted(
        dict.fromkeys(write.target for write in writes), key=lambda t: parts.get(t, ())[:-1]
    )
    cases, refresh, changes = keep(graph, cases, settled, steady, targets)

    def code(numbers: Sequence[int], depth: int) -> str:
        """For the cases whose guards have the same first `depth` conditions."""
        case = cases[numbers[0]]
        if depth == len(case.guard):
            body = emitter.body(tabulate(graph, case.writes), case.profile)
            return f"{CHANGED.name} = {case_bit(numbers[0])};\n{body}"
        high, low = (
            code([n for n in numbers if cases[n].guard[depth].values == values], depth + 1)
            for values in (TRUE, FALSE)
        )
        test = emitter.body([Write(_TEST, ones(WORD), case.guard[depth].test)], profile)
        return f"{test}\nif (test) {{\n{high}\n}} else {{\n{low}\n}}"

    clock = emitter.body(refresh, changes.profile), "uint64_t test;", code(range(len(cases)), 0)
    return Step(
        "\n".join(map(member, dict.fromkeys([CHANGED, *(write.target for write in refresh)]))),
        "\n".join(clock),
        changes,
    )
