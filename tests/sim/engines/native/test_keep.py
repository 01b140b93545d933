"""The passes that skip logic whose sources have not changed."""

import pytest

from colorclock.sim.engines.native.changes import case_bit
from colorclock.sim.engines.native.graph import WORD, Graph, Op, Register, ones
from colorclock.sim.engines.native.interpret import Moment
from colorclock.sim.engines.native.keep import keep
from colorclock.sim.engines.native.profile import Profile, find_lively
from colorclock.sim.engines.native.shortcuts import add_shortcuts
from colorclock.sim.engines.native.split import Case, split
from colorclock.sim.engines.native.steady import settle
from colorclock.sim.engines.native.writes import CHANGED, Write, logic_of
from tests.sim.engines.native.logic import any_hints, costly, lowered, registers, write


def counting(graph, register, *tests):
    return write(register, graph.arithmetic(Op.ADD, register, graph.one, register.width), *tests)


def cases_of(graph, writes, seldom=()):
    return list(split(graph, writes, Profile.of(writes, {}), [], seldom))


def test_logic_on_a_setting_is_kept_without_any_hint():
    graph = Graph()
    strobe, setting, count, a = registers(graph, strobe=1, setting=8, count=8, a=8)
    slow = costly(graph, setting)
    writes = [write(setting, a, strobe), counting(graph, count), write(a, graph.xor(count, slow))]
    (case,), refresh, _ = keep(graph, cases_of(graph, writes), set())
    assert [each.value for each in refresh] == [slow]
    assert setting not in logic_of(case.writes)
    assert [each.target for each in case.writes if each.notes] == [setting.param]


def test_the_tests_of_steady_seldom_signals_are_made_one():
    graph = Graph()
    strobe, p, q, count = registers(graph, strobe=1, p=1, q=1, count=8)
    writes = [counting(graph, count), write(strobe, graph.bits(count, 4, 1))]
    (case,), (refresh,), _ = keep(graph, cases_of(graph, writes, [strobe, p, q]), set())
    assert refresh.value is graph.or_(p, q)
    assert case.unusual == [graph.read(refresh.target), strobe]


def test_registers_that_follow_a_setting_settle():
    graph = Graph()
    setting, first, second, count = registers(graph, setting=8, first=8, second=8, count=8)
    writes = [write(second, first), write(first, setting), counting(graph, count)]
    (case,), (settled,), busy = settle(graph, cases_of(graph, writes), set())
    assert [each.target for each in settled] == [first.param, second.param]
    assert (case.writes, busy) == (writes[2:], {count.param})


def test_a_counter_that_is_off_at_power_on_is_lively():
    graph = Graph()
    enable, count, copy = registers(graph, enable=1, count=8, copy=1)
    writes = [counting(graph, count, enable), write(copy, enable)]
    assert find_lively(writes) == {count.param}


def test_a_setting_that_is_off_skips_what_it_gates():
    graph = Graph()
    setting, a, b = registers(graph, setting=1, a=8, b=1)
    term = graph.parity(costly(graph, a))
    (case,) = cases_of(graph, [write(b, graph.and_(setting, term))])
    (shortened,) = add_shortcuts(graph, case, {setting}).writes
    assert shortened.value is graph.mux(setting, term, graph.zero)


@pytest.mark.parametrize("seed", range(100, 106))
def test_skipping_changes_no_result_and_no_observed_value(seed):
    graph, writes, moments = lowered(seed)
    phases, seldom = any_hints(writes, moments, seed)
    profile = Profile.of(writes, {})
    usual = list(split(graph, writes, profile, phases, seldom))
    whole = Case(graph.one, [], writes, profile, 0)
    cases, refresh, changes = keep(graph, usual, set(), [whole])
    seen = {Register("seen", WORD): node for node in logic_of(writes)[::7]}
    observer = changes.roughly_if_changed([Write(r, ones(WORD), n) for r, n in seen.items()])

    ran = set()
    for plain in moments[:8]:
        moment = Moment({**plain.state, CHANGED: ones(WORD)})
        for _ in range(12):
            moment = moment.after([*refresh, *observer])
            assert all(moment.state[register] == plain[node] for register, node in seen.items())
            number = next(n for n, case in enumerate(cases) if moment[case.test])
            if any(moment[node] for node in cases[number].unusual):
                number = len(usual)
            ran.add(number)
            moment = Moment({**moment.state, CHANGED: case_bit(number)}).after(cases[number].writes)
            plain = plain.after(writes)
            assert all(moment.state.get(place, 0) == value for place, value in plain.state.items())
    assert len(ran) > 1 and refresh
