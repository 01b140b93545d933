"""Ways to start a tile game, for its tests."""

from colorclock.sim import boot
from colorclock.sim.games.tiles.player import Player
from colorclock.sim.games.tiles.rules import COLON, DIGIT, DOT, EMPTY, Threes, TwoToTheEleven
from colorclock.sim.testbench.bench import Bench

RULES = {"threes": Threes, "2048": TwoToTheEleven}


def started(name, after=5):
    """A player whose game began after that many frames, which choose its seed."""
    player = Player(Bench(boot(name)), name, RULES[name])
    player.wait(after)
    player.reset()
    return player


def tiles(text):
    """Tiles as the screen shows them, with - for an empty cell."""
    marks = {"-": EMPTY, ".": DOT, ":": COLON}
    return tuple(marks[word] if word in marks else DIGIT + int(word) for word in text.split())


def set_up(player, position):
    """Put a position in RAM, for what play would take hours to reach."""
    machine = player.machine
    machine.poke("board", bytes(position.board))
    machine.poke("seed", position.seed.to_bytes(2, "little"))
    machine.poke("score", bytes.fromhex(f"{position.score:06}"))
    machine.poke("phase", machine.address("playing"))
    machine.poke("glow", bytes(16))
    if isinstance(position, Threes):
        machine.poke("next_tile", position.next_tile)
        machine.poke("deck", bytes(position.deck.count(tile) for tile in (DOT, COLON, DIGIT)))
    player.position, player.best = position, max(player.best, position.score)
