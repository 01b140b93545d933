"""Each pass on its own: that it does its job, and that it changes no result."""

import pytest

from colorclock.sim.engines.native.emit import Emitter
from colorclock.sim.engines.native.graph import FALSE, TRUE, Array, Graph, Op, ones
from colorclock.sim.engines.native.guards import nest_guards
from colorclock.sim.engines.native.order import Branch, order
from colorclock.sim.engines.native.place import place
from colorclock.sim.engines.native.profile import Profile
from colorclock.sim.engines.native.split import split
from colorclock.sim.engines.native.tables import tabulate
from colorclock.sim.engines.native.writes import Condition, Write, logic_of
from tests.sim.engines.native.logic import any_hints, costly, lowered, registers, write


def regions_of(node, writes):
    tasks = [task for task in place(writes, Profile()) if task.action is node]
    return [[(region.test, region.values) for region in task.region.path] for task in tasks]


def divider(graph, phase):
    """Counts 0, 1, 2, and is high at 2."""
    enable = graph.eq(phase, graph.const(2))
    count = graph.mux(enable, graph.zero, graph.arithmetic(Op.ADD, phase, graph.one, 2))
    return enable, write(phase, count)


def test_the_profile_sees_a_divider():
    graph = Graph()
    phase, idle = registers(graph, phase=2, idle=1)
    enable, count = divider(graph, phase)
    profile = Profile.of([count], {})
    assert profile.chance(enable, TRUE) == pytest.approx(1 / 3, abs=0.1)
    assert profile.given(enable, TRUE).chance(graph.bits(phase, 1, 1), TRUE) > 0.9
    assert 0 < profile.chance(idle, TRUE) < 0.1


def test_the_profile_holds_typical_values_and_reads_what_memories_start_with():
    graph = Graph()
    (index,) = registers(graph, index=1)
    row = graph.load(Array("rom", 1, initial=[0, 1]), index)
    writes = [write(index, graph.zero)]
    assert Profile.of(writes, {}).chance(row, TRUE) < 0.1
    assert Profile.of(writes, {}, [write(index, graph.one)]).chance(row, TRUE) > 0.9


def test_a_split_takes_the_enable_out_of_both_cases():
    graph = Graph()
    phase, a, b, c = registers(graph, phase=2, a=8, b=8, c=8)
    enable, count = divider(graph, phase)
    gates = [graph.and_(enable, graph.eq(costly(graph, each), c)) for each in (a, b)]
    writes = [count, write(a, b, gates[0]), write(b, a, gates[1])]
    high, low = split(graph, writes, Profile.of(writes, {}), [enable], [])
    assert (high.test, low.test) == (enable, graph.one)
    assert (high.chance, low.chance) == pytest.approx((1 / 3, 2 / 3), abs=0.1)
    assert [each.target.name for each in low.writes] == ["phase"]
    assert phase not in logic_of(high.writes)


def test_a_case_leaves_out_what_a_seldom_signal_starts():
    graph = Graph()
    strobe, tail, a, b = registers(graph, strobe=1, tail=1, a=8, b=8)
    writes = [write(tail, strobe), write(a, b, tail), write(b, a)]
    (case,) = split(graph, writes, Profile(), [], [strobe, tail])
    assert (case.unusual, case.writes) == ([strobe, tail], writes[2:])


def test_a_shared_term_becomes_the_outer_guard():
    graph = Graph()
    p, q, enable, a, b = registers(graph, p=1, q=1, enable=1, a=8, b=8)
    tests = graph.and_(p, enable), graph.and_(graph.not_(q), enable)
    nested = nest_guards([write(a, b, tests[0]), write(b, a, tests[1])], Profile())
    assert [each.guard for each in nested] == [
        ((enable, TRUE), (p, TRUE)),
        ((enable, TRUE), (q, FALSE)),
    ]


@pytest.mark.parametrize("seed", range(100, 106))
def test_splitting_nesting_and_tables_change_no_result(seed):
    graph, writes, moments = lowered(seed)
    phases, seldom = any_hints(writes, moments, seed)
    cases = list(split(graph, writes, Profile(), phases, seldom))
    nested, tabulated = nest_guards(writes, Profile()), tabulate(graph, writes)
    usual = 0
    for moment in moments:
        expected = moment.after(writes).state
        assert expected != moment.state
        assert moment.after(nested).state == moment.after(tabulated).state == expected
        case = next(case for case in cases if moment[case.test])
        assert any(moment[node] for node in case.unusual) == any(moment[node] for node in seldom)
        if not any(moment[node] for node in seldom):
            assert moment.after(case.writes).state == expected
            usual += 1
    assert usual > 20


def test_logic_on_one_narrow_register_is_a_table():
    graph = Graph()
    a, b, wide = registers(graph, a=4, b=8, wide=9)
    writes = [write(b, costly(graph, a)), write(wide, costly(graph, wide))]
    narrow, other = tabulate(graph, writes)
    assert narrow.value.op is Op.SELECT
    assert [node for node in logic_of([narrow]) if not node.is_const] == [a, narrow.value]
    assert other == writes[1]


def test_logic_is_placed_in_the_branch_that_needs_it():
    graph = Graph()
    enable, pick, a, b = registers(graph, enable=1, pick=1, a=8, b=8)
    value = costly(graph, a)
    writes = [write(b, graph.mux(pick, value, a), enable)]
    assert regions_of(value, writes) == [[(enable, TRUE), (pick, TRUE)]]


def test_logic_is_copied_into_rare_branches_and_hoisted_above_common_ones():
    graph = Graph()
    p, q, address, a, b = registers(graph, p=1, q=1, address=4, a=8, b=8)
    value = costly(graph, a)
    rare = [Condition(address, 1 << 3), Condition(address, 1 << 9)]
    copies = regions_of(value, [write(a, value, rare[0]), write(b, value, rare[1])])
    assert copies in ([[each] for each in rare], [[each] for each in rare[::-1]])
    assert regions_of(value, [write(a, value, p), write(b, value, q)]) == [[]]


def test_writes_under_one_test_share_a_branch():
    graph = Graph()
    p, q, a, b, c = registers(graph, p=1, q=1, a=8, b=8, c=8)
    writes = [write(a, graph.one, p), write(b, graph.one, q), write(c, a, Condition(p, FALSE))]
    block = order(place(writes, Profile()))
    assert all(isinstance(statement, Branch) for statement in block)
    assert {each.test: len(each.arms) for each in block} == {p: 2, q: 1}
    assert len(block) == 2


def statements(writes):
    return [line.strip() for line in Emitter().body(writes, Profile()).splitlines()[1:-1]]


def test_a_shift_register_is_updated_in_place():
    graph = Graph()
    a, b, c = registers(graph, a=8, b=8, c=8)
    assert statements([write(a, graph.one), write(b, a), write(c, b)]) == [
        "c = b;",
        "b = a;",
        "a = 0x1u;",
    ]


def test_a_swap_copies_one_register():
    graph = Graph()
    a, b = registers(graph, a=8, b=8)
    assert statements([write(a, b), write(b, a)]) == ["uint32_t old0 = a;", "a = b;", "b = old0;"]


def test_a_branch_is_cut_in_two_rather_than_copy_many_registers():
    graph = Graph()
    p, q, x, y, *bank = registers(graph, p=1, q=1, x=8, y=8, a=8, b=8, c=8, d=8)
    total = graph.mux(q, graph.join([(each, 8 * n) for n, each in enumerate(bank)]), graph.zero)
    choice = graph.mux(p, costly(graph, x), y)
    read = graph.arithmetic(Op.ADD, total, graph.mux(q, costly(graph, choice), x), 8)
    lines = statements([*(write(each, graph.one, p) for each in bank), write(y, read)])
    assert lines.count("if (p) {") == 2
    assert not any("old" in line for line in lines)


def test_a_switch_tries_its_usual_arm_first():
    graph = Graph()
    mode, a, b = registers(graph, mode=3, a=8, b=8)
    writes = [write(a, b, Condition(mode, 1 << 5)), write(a, graph.one, Condition(mode, 1 << 2))]
    body = Emitter().body(writes, Profile.of(writes, {mode.param: 5}))
    assert body.index("if (__builtin_expect(mode == 5, 1))") < body.index("switch (mode)")
    assert "case 5:" not in body


def test_a_choice_among_constants_is_a_table():
    graph, emitter = Graph(), Emitter()
    index, a = registers(graph, index=2, a=8)
    cases = [(0b0001, graph.const(7)), (0b0110, graph.const(200)), (0b1000, graph.zero)]
    body = emitter.body([Write(a.param, ones(8), graph.select(index, cases))], Profile())
    assert "table0[index]" in body
    assert emitter.tables() == "static const uint8_t table0[] = {0x7,0xc8,0xc8,0x0};\n"
