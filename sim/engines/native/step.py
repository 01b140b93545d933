"""Runs the passes over the writes of a clock edge, and joins their results into the step's code."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from .changes import Changes, case_bit
from .emit import Emitter, member
from .graph import TRUE, WORD, Graph, Node, Register, ones
from .guards import nest_guards
from .keep import keep
from .profile import Profile, find_lively
from .split import Case, split
from .tables import tabulate
from .writes import CHANGED, Condition, Write

_TEST = Register("test", WORD)


class Step(NamedTuple):
    members: str
    """Of `own`, the struct of the step's own variables."""
    refresh: str
    """Brings those up to date before a clock."""
    clock: str
    changes: Changes


def compile_step(
    graph: Graph,
    emitter: Emitter,
    writes: Sequence[Write],
    profile: Profile,
    phases: Sequence[Node],
    seldom: Sequence[Node],
) -> Step:
    cases = list(split(graph, writes, profile, phases, seldom))
    usual = len(cases)
    if seldom:
        cases.append(Case(graph.one, [], writes, profile, 0))
    cases = [case._replace(writes=nest_guards(case.writes, case.profile)) for case in cases]
    cases, refresh, changes = keep(graph, cases[:usual], find_lively(writes), cases[usual:])

    def body(number: int) -> str:
        code = emitter.body(tabulate(graph, cases[number].writes), cases[number].profile)
        return f"{CHANGED.name} = {case_bit(number)};\n{code}"

    clock = []
    for number, case in enumerate(cases[:usual]):
        clock += [emitter.body([Write(_TEST, ones(WORD), case.test)], profile), "if (test) {"]
        if seldom:
            clock.append(emitter.body(_find_unusual(graph, case), case.profile))
            clock.append("if (__builtin_expect(test, 0)) goto unusual;")
        clock += [body(number), "goto stepped;", "}"]
    if seldom:
        clock += ["unusual:", body(usual)]
    return Step(
        "\n".join(map(member, dict.fromkeys([CHANGED, *(write.target for write in refresh)]))),
        emitter.body(refresh, changes.profile(profile)),
        "\n".join([*clock, "stepped:;"]),
        changes,
    )


def _find_unusual(graph: Graph, case: Case) -> list[Write]:
    """Registers are cheapest ORed together, and the terms of a condition tested in turn."""
    conditions = [node for node in case.unusual if node.args and node.mask == 1]
    words = reduce(graph.or_, [n for n in case.unusual if n not in conditions], graph.zero)
    writes = [Write(_TEST, ones(WORD), words)]
    writes += [Write(_TEST, ones(WORD), graph.one, (Condition(n, TRUE),)) for n in conditions]
    return nest_guards(writes, case.profile)
