"""The passes that skip logic whose sources have not changed."""

import pytest

from colorclock.sim.engines.native.changes import case_bit
from colorclock.sim.engines.native.graph import WORD, Graph, Register, ones
from colorclock.sim.engines.native.keep import keep
from colorclock.sim.engines.native.shortcuts import add_shortcuts
from colorclock.sim.engines.native.split import split
from colorclock.sim.engines.native.stages import stages
from colorclock.sim.engines.native.steady import settle
from colorclock.sim.engines.native.writes import CHANGED, Write, by_target, logic_of
from tests.sim.engines.native.logic import Trained, costly, counting, lowered, registers, write
from tests.sim.engines.native.moment import Moment


def kept(graph, trained):
    cases, settled = [], []
    for case in split(graph, trained.case, trained.steady):
        first, rest = settle(graph, case.writes, case.profile, trained.steady)
        cases.append(case._replace(writes=rest))
        settled.append(first)
    return keep(graph, cases, settled, trained.steady, list(by_target(trained.case.writes)))


def test_logic_on_a_setting_is_kept():
    graph = Graph()
    strobe, setting, count, a = registers(graph, strobe=1, setting=8, count=8, a=8)
    slow = costly(graph, setting)
    writes = [write(setting, a, strobe), counting(graph, count), write(a, graph.xor(count, slow))]
    (case,), refresh, _ = kept(graph, Trained(graph, writes))
    assert [each.value for each in refresh] == [slow]
    assert setting not in logic_of(case.writes)
    assert [each.target for each in case.writes if each.notes] == [setting.param]


@pytest.mark.parametrize("has_much_behind_it", [False, True])
def test_what_sometimes_changes_is_steady_only_if_that_pays(has_much_behind_it):
    graph = Graph()
    count, line, a = registers(graph, count=7, line=8, a=8)
    behind = costly(graph, line) if has_much_behind_it else line
    writes = [counting(graph, count), counting(graph, line, graph.eq(count, graph.zero))]
    trained = Trained(graph, [*writes, write(a, graph.xor(count, behind))])
    assert trained.steady[line] == has_much_behind_it


def test_registers_that_follow_a_setting_settle():
    graph = Graph()
    setting, first, second, count = registers(graph, setting=8, first=8, second=8, count=8)
    writes = [write(second, first), write(first, setting), counting(graph, count)]
    trained = Trained(graph, writes)
    settled, others = settle(graph, writes, trained.profile, trained.steady)
    assert [each.target for each in settled] == [second.param, first.param]
    assert (others, trained.steady.busy) == (writes[2:], {count.param})


def test_a_setting_that_is_off_skips_what_it_gates():
    graph = Graph()
    setting, a, b = registers(graph, setting=1, a=8, b=1)
    term = graph.parity(costly(graph, a))
    writes = [write(b, graph.and_(setting, term)), counting(graph, a)]
    trained = Trained(graph, writes)
    shortened, _ = add_shortcuts(graph, writes, trained.profile, trained.steady)
    assert shortened.value is graph.mux(setting, term, graph.zero)


def test_an_observer_reads_a_slot_back_only_if_the_row_has_it():
    graph = Graph()
    setting, count, slow, fast, has = registers(graph, setting=8, count=8, slow=8, fast=8, has=1)
    writes = [counting(graph, count), write(setting, count, has)]
    *_, changes = kept(graph, Trained(graph, writes))
    logic = costly(graph, setting)
    slots = [write(fast, graph.xor(count, logic)), write(slow, logic)]
    first, _, last = stages(graph, changes, slots, {slow.param: has.param})
    assert [each.target for each in first] == [slow.param]
    assert [each.value for each in last] == [graph.xor(count, graph.mux(has, slow, logic))]


@pytest.mark.parametrize("seed", range(100, 106))
def test_skipping_changes_no_result_and_no_observed_value(seed, bold):
    graph, writes, trained, moments = lowered(seed)
    cases, refresh, changes = kept(graph, trained)
    seen = {Register("seen", WORD): node for node in logic_of(writes)[::7]}
    in_row = {register: Register("in_row", 1) for register in seen}
    slots = [Write(register, ones(WORD), node) for register, node in seen.items()]
    observer = list(stages(graph, changes, slots, in_row))
    every_other = {test: n % 2 for n, test in enumerate(in_row.values())}

    assert refresh
    for plain in moments[::6]:
        moment = Moment({**plain.state, **every_other, CHANGED: ones(WORD)})
        for _ in range(12):
            for stage in refresh, *observer:
                moment = moment.after(stage)
            assert all(moment.state[register] == plain[node] for register, node in seen.items())
            (number,) = (
                number
                for number, case in enumerate(cases)
                if all(values >> moment[test] & 1 for test, values in case.guard)
            )
            moment = Moment({**moment.state, CHANGED: case_bit(number)}).after(cases[number].writes)
            plain = plain.after(writes)
            assert all(moment.state.get(place, 0) == value for place, value in plain.state.items())
