"""Moves choices out of values and tests, and into the nest of a write's guard."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .graph import FALSE, TRUE, Graph, Node, Op, Register, negated, swap
from .profile import Profile
from .writes import Condition, Write, by_target, simplify_guard

_MOST_PARTED = 3  # choices deep


def guard_holds(graph: Graph, writes: Sequence[Write]) -> list[Write]:
    """Turns `x = a ? b : x` into `if (a) x = b`."""
    holding: dict[tuple[Node, Node], bool] = {}

    def may_hold(value: Node, old: Node) -> bool:
        if (value, old) not in holding:
            arms = value.args[1:] if value.op is Op.SELECT else ()
            holding[value, old] = value is old or any(may_hold(arm, old) for arm in arms)
        return holding[value, old]

    def parted(write: Write, old: Node, depth: int) -> Iterator[Write]:
        value = write.value
        if value is not old and not (depth and may_hold(value, old)):
            yield write
        elif value is not old:
            for values, arm in zip(value.param, value.args[1:], strict=True):
                guard = simplify_guard([*write.guard, Condition(value.args[0], values)])
                if guard is not None:
                    yield from parted(write._replace(value=arm, guard=guard), old, depth - 1)

    guarded: list[Write] = []
    for target, (first, *later) in by_target(writes).items():
        if isinstance(target, Register):
            guarded += parted(first, graph.read(target), _MOST_PARTED)
        else:
            guarded.append(first)
        guarded += later
    return guarded


def nest_guards(writes: Sequence[Write], profile: Profile) -> list[Write]:
    """Turns `if (a & b)` into `if (a) if (b)`, so that writes under one enable share one branch.

    The most widely shared term of a conjunction goes outermost, and then the least likely.
    """
    conditions = {condition for write in writes for condition in write.guard}
    # A test that has an `else` has to be worked out whole anyway.
    whole = {test for test, values in conditions if (test, swap(values)) in conditions}
    terms = {each: [each] if each.test in whole else list(_terms(each)) for each in conditions}
    sharers = Counter(term for each in terms.values() for term in each)

    def rank(term: Condition) -> tuple[int, float]:
        return -sharers[term], profile.chance(*term)

    nested = []
    for write in writes:
        guard = simplify_guard(t for each in write.guard for t in sorted(terms[each], key=rank))
        if guard is not None:
            nested.append(write._replace(guard=guard))
    return nested


def _terms(condition: Condition) -> Iterator[Condition]:
    """Conditions that all hold exactly when this one does."""
    test, values = condition
    if test.mask != 1 or any(arg.mask > 1 for arg in test.args):
        yield condition
    elif (plain := negated(test)) is not None:
        yield from _terms(Condition(plain, swap(values)))
    elif (test.op, values) in ((Op.AND, TRUE), (Op.OR, FALSE)):
        for arg in test.args:
            yield from _terms(Condition(arg, values))
    elif test.op is Op.SELECT:
        cases = zip(test.param, test.args[1:], strict=True)
        hopeful = [(when, arm) for when, arm in cases if not arm.is_const or values >> arm.mask & 1]
        if len(hopeful) == 1:
            yield from _terms(Condition(test.args[0], hopeful[0][0]))
            yield from _terms(Condition(hopeful[0][1], values))
        else:
            yield condition
    else:
        yield condition
