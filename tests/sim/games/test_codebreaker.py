import re

import pytest

from colorclock.sim import boot
from colorclock.sim.games import codebreaker
from colorclock.sim.loading import assembled
from colorclock.sim.testbench.bench import Bench


@pytest.mark.slow
@pytest.mark.parametrize("name", ["codebreaker", "codebreaker-turbo"])
def test_the_testbench_wins_and_loses(name):
    bench = Bench(boot(name))
    codebreaker.play(bench)
    assert len(bench.checked) == 9


@pytest.mark.slow
@pytest.mark.parametrize("name", ["codebreaker", "codebreaker-turbo"])
def test_the_first_code_depends_on_when_the_first_key_comes(name):
    player = codebreaker.Player(boot(name))
    player.wait_for_game()
    waiting, codes = player.machine.snapshot(), set()
    for delay in range(1, 7):
        player.machine.restore(waiting)
        player.machine.run(frames=delay)
        player.machine.type("1")
        player.machine.run(frames=6)
        codes.add(player.guess())
    assert len(codes) == 6 and all(re.fullmatch("[1-7]{5}", code) for code in codes)


@pytest.mark.parametrize(
    "name, described",
    [
        (
            "codebreaker",
            {40: "RND", 60: "POKE DL", 90: "FOR TRY", 140: "PEEK(764)", 225: "PRINT TRY$"}
            | {240: "+128", 260: "POP", 270: "NEXT TRY", 315: "53279"},
        ),
        (
            "codebreaker-turbo",
            {70: "# NEW_GAME", 120: "DPEEK", 150: "EXEC GOT_ONE", 370: "INSTR", 380: "GO#"}
            | {510: "GO# NEW_GAME"},
        ),
    ],
)
def test_the_line_numbers_are_those_of_the_authors_description(name, described):
    lines = dict(re.findall(r"(\d+) (.*)", assembled.image(name).data.decode()))
    assert {
        number: text for number, text in described.items() if text in lines[str(number)]
    } == described
