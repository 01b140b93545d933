"""Each pass on its own: that it does its job, and that it changes no result."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from colorclock.sim.engines.native.emit import Emitter
from colorclock.sim.engines.native.graph import FALSE, TRUE, Graph, Op, cone, ones
from colorclock.sim.engines.native.guards import guard_holds, nest_guards
from colorclock.sim.engines.native.idle import add_fast_paths
from colorclock.sim.engines.native.order import Branch, order
from colorclock.sim.engines.native.pack import pack
from colorclock.sim.engines.native.place import place
from colorclock.sim.engines.native.profile import Profile
from colorclock.sim.engines.native.samples import Samples
from colorclock.sim.engines.native.shortcuts import add_shortcuts
from colorclock.sim.engines.native.sink import sink
from colorclock.sim.engines.native.split import split
from colorclock.sim.engines.native.steady import Steady
from colorclock.sim.engines.native.tables import tabulate
from colorclock.sim.engines.native.training import Run, train
from colorclock.sim.engines.native.writes import Condition, Write, logic_of
from tests.sim.engines.native.logic import Trained, costly, counting, lowered, registers, write
from tests.sim.engines.native.moment import Moment


def regions_of(node, writes):
    tasks = [task for task in place(writes, Profile()) if task.action is node]
    return [[(region.test, region.values) for region in task.region.path] for task in tasks]


def changes(moment, writes):
    return {at: v for at, v in moment.after(writes).state.items() if v != moment.state.get(at, 0)}


def divider(graph, phase):
    """Counts 0, 1, 2, and is high at 2."""
    enable = graph.eq(phase, graph.const(2))
    count = graph.mux(enable, graph.zero, graph.arithmetic(Op.ADD, phase, graph.one, 2))
    return enable, write(phase, count)


def test_the_profile_sees_a_divider():
    graph = Graph()
    phase, idle = registers(graph, phase=2, idle=1)
    enable, count = divider(graph, phase)
    profile = Trained(graph, [count]).profile
    assert profile.chance(enable, TRUE) == pytest.approx(1 / 3, abs=0.1)
    assert profile.given(enable, TRUE).chance(graph.bits(phase, 1, 1), TRUE) > 0.9
    assert 0 < profile.chance(idle, TRUE) < 0.1


@pytest.mark.parametrize("seed", range(100, 106))
def test_samples_give_each_node_the_value_that_it_has(seed):
    _, writes, _, moments = lowered(seed)
    columns = {
        r: np.array([m.state[r] for m in moments[30:]], np.uint64) for r in moments[-1].state
    }
    samples = Samples(30, columns)
    for node in logic_of(writes):
        assert samples[node].tolist() == [moment[node] for moment in moments[30:]]


def test_a_training_run_starts_from_its_own_values():
    graph = Graph()
    step, total = registers(graph, step=8, total=8)
    writes = [write(total, graph.arithmetic(Op.ADD, total, step, 8))]
    runs = [Run(3, {step.param: [5]}), Run(2, {step.param: [7], total.param: [1]})]
    samples = train(writes, {step.param: [0], total.param: [0]}, runs)
    assert samples[total].tolist() == [0, 5, 10, 1, 8]


def test_a_clock_enable_is_found_and_taken_out_of_both_cases():
    graph = Graph()
    phase, *bank = registers(graph, phase=2, a=8, b=8, c=8, d=8)
    enable, count = divider(graph, phase)
    writes = [count, *(write(a, graph.mux(enable, costly(graph, a), b)) for a, b in pairwise(bank))]
    trained = Trained(graph, [*writes, counting(graph, bank[-1])])
    high, low = split(graph, trained.case, trained.steady)
    assert (high.guard, low.guard) == (((enable, TRUE),), ((enable, FALSE),))
    assert (high.profile.weight, low.profile.weight) == pytest.approx((1 / 3, 2 / 3), abs=0.03)
    assert phase not in logic_of(high.writes) and enable not in logic_of(low.writes)


def test_a_part_that_waits_for_a_strobe_gets_a_fast_path():
    graph = Graph()
    count, strobe, *stages = registers(graph, count=6, strobe=1, a=1, b=1, c=1, d=1, e=1)
    timer = [counting(graph, count), write(strobe, graph.eq(count, graph.zero))]
    pipeline = [
        write(b, graph.xor(a, graph.and_(b, strobe))) for a, b in pairwise([strobe, *stages])
    ]
    parts = {each.target: ("top", "pipeline") for each in pipeline}
    trained = Trained(graph, [*timer, *pipeline], parts=parts)
    writes = add_fast_paths(trained.costs, [*timer, *pipeline], parts)
    (test,) = {each.guard[0].test for each in writes if each.target in parts}
    assert trained.profile.chance(test, TRUE) > 0.85
    assert not [each for each in writes if each.target in parts and (test, TRUE) in each.guard]


def test_a_small_state_machine_becomes_one_word_and_a_table():
    graph = Graph()
    phase, count, wrapped, wide = registers(graph, phase=2, count=6, wrapped=1, wide=16)
    step = graph.eq(phase, graph.one)
    shifted = graph.bits(costly(graph, graph.arithmetic(Op.ADD, count, graph.one, 6)), 0, 6)
    writes = [
        counting(graph, phase),
        write(count, shifted, step),
        write(wrapped, graph.eq(count, graph.const(9))),
        counting(graph, wide),
    ]
    parts = {each.target: ("top", "", each.target.name) for each in writes}
    packed = pack(Trained(graph, writes, parts=parts).costs, writes, parts)
    assert set(packed.fields) == {phase.param, count.param, wrapped.param}
    assert [each.value.op for each in packed.writes] == [Op.LOAD, Op.ADD]


@pytest.mark.parametrize("seed", [100, 102, 104, 105, 106, 109])  # those with something to pack
def test_packing_changes_no_result(seed, bold):
    graph, writes, trained, moments = lowered(seed)
    packed = pack(trained.costs, writes, trained.parts)
    assert packed.fields
    for moment in moments:
        words = Counter()
        for read, field in packed.reads.items():
            words[cone([field])[0].param] += moment[read] << packed.fields[read.param].shift
        got, expected = Moment(moment.state | words).after(packed.writes), moment.after(writes)
        for read in (node for node in logic_of(writes) if node.op is Op.READ):
            assert got[packed.reads.get(read, read)] == expected[read]


def test_a_register_is_not_written_when_it_holds():
    graph = Graph()
    p, q, a, b = registers(graph, p=1, q=1, a=8, b=8)
    value = graph.mux(p, graph.zero, graph.mux(q, b, a))
    assert set(guard_holds(graph, [write(a, value)])) == {
        write(a, graph.zero, p),
        write(a, b, Condition(p, FALSE), q),
    }


def test_a_choice_by_a_chosen_constant_is_made_at_once():
    graph = Graph()
    p, q, a, b, c = registers(graph, p=1, q=1, a=8, b=8, c=8)
    layer = graph.mux(p, graph.const(2), graph.mux(q, graph.const(3), graph.zero))
    value = graph.select(layer, [(0b0100, a), (0b1000, b), (0b0011, c)])
    (sunk,) = sink(graph, [write(a, value)], Steady({p.param, q.param}))
    assert sunk.value is graph.mux(p, a, graph.mux(q, b, c))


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
def test_no_rewriting_changes_a_result(seed, bold):
    graph, writes, trained, moments = lowered(seed)
    profile, steady = trained.profile, trained.steady
    fast = add_fast_paths(trained.costs, writes, trained.parts)
    assert any(node.op is Op.ALL for node in logic_of(fast))
    for rewritten in (
        fast,
        [
            each._replace(guard=case.guard + each.guard)
            for case in split(graph, trained.case, steady)
            for each in case.writes
        ],
        nest_guards(writes, profile),
        guard_holds(graph, writes),
        add_shortcuts(graph, writes, profile, steady),
        sink(graph, writes, steady),
        tabulate(graph, writes),
    ):
        for moment in moments:
            assert changes(moment, rewritten) == changes(moment, writes)
    assert any(changes(moment, writes) for moment in moments)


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
    common = [write(a, value, p), write(b, value, q), write(b, value, Condition(address, 0xFF))]
    assert regions_of(value, common) == [[]]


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
    body = Emitter().body(writes, Trained(graph, writes, {mode.param: [5]}).profile)
    assert body.index("if (__builtin_expect(mode == 5, 1))") < body.index("switch (mode)")
    assert "case 5:" not in body


def test_a_choice_among_constants_is_a_table():
    graph, emitter = Graph(), Emitter()
    index, a = registers(graph, index=2, a=8)
    cases = [(0b0001, graph.const(7)), (0b0110, graph.const(200)), (0b1000, graph.zero)]
    body = emitter.body([Write(a.param, ones(8), graph.select(index, cases))], Profile())
    assert "table0[index]" in body
    assert "static const uint8_t table0[] = {0x7,0xc8,0xc8,0x0};" in emitter.tables()
