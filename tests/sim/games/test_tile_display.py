"""The four-tile display: its pixels, its timing in a trace, and the same frames in Stella."""

from dataclasses import replace

import numpy as np
import pytest

from colorclock.sim import boot
from colorclock.sim.games.tiles.player import Player
from colorclock.sim.games.tiles.rules import LINES, roomiest, tightest
from colorclock.sim.games.tiles.screen import BOARD_Y, TILES, cell
from colorclock.sim.loading import assembled
from colorclock.sim.testbench.bench import Bench
from tests.sim.games.tile_games import RULES, set_up, started, tiles
from tests.sim.machines.vcs.stella import capture
from tests.waves import read_vcd

COLUPF, LAX_INDIRECT_Y = 0x08, 0xB3


def showing(board):
    player = started("threes")
    set_up(player, replace(player.position, board=board))
    player.wait(2)
    return player


def test_a_line_through_four_digits():
    pixels = showing(tiles(". 0 1 10" + " -" * 12)).machine.frame.pixels
    line = pixels[BOARD_Y + 12]
    letters = {0: " "} | {colour: "abcd"[n] for n, colour in enumerate(line[49:112:16])}
    assert "".join(letters[colour] for colour in line) == (
        " " * 49 + "aaaaa    aaaaa  bbbb  bb  bbbb  cccccc  cccccc  dddd d dd dddd" + " " * 49
    )


def test_every_tile_has_its_own_colour_and_glyph_in_every_column():
    player = started("threes")
    colours, glyphs = set(), set()
    for first in range(0, TILES, 4):
        board = tuple((first + (n + n // 4) % 4) % TILES for n in range(16))
        set_up(player, replace(player.position, board=board))
        player.wait(1)
        pixels = player.machine.frame.pixels
        assert player.screen.board(pixels) == board
        for n in range(4):
            colours.add(cell(pixels, n)[2, 2])
            glyphs.add((cell(pixels, n) == 0).tobytes())
        assert not pixels[BOARD_Y : BOARD_Y + 128, np.r_[:49, 111:160]].any()
    assert len(colours) == len(glyphs) == TILES


@pytest.mark.parametrize(
    ("direction", "down", "right"),
    [("up", -3, 0), ("down", 3, 0), ("left", 0, -2), ("right", 0, 2)],
)
def test_digits_lean_the_way_of_the_push_and_stay_whole(direction, down, right):
    player = showing(tiles("18 16 10 11  12 13 14 15  8 - 7 6  5 9 4 3"))
    upright = player.machine.frame.pixels
    player.machine.hold(direction)
    player.wait(1)  # the tiles shift after this frame's picture
    for n in range(16):
        before, after = (
            cell(p, n)[1:25, 1:15] == 0 for p in (upright, player.machine.frame.pixels)
        )
        assert np.array_equal(after, np.roll(before, (down, right), (0, 1)))


def test_a_merged_tile_flashes_and_a_new_one_fades_in():
    player = showing(tiles("3 3 - -" + " -" * 12))
    player.push("left")
    new = next(n for n in range(3, 16, 4) if player.position.board[n])
    early = player.machine.frame.pixels
    player.look()
    settled = player.machine.frame.pixels
    brighter = [int(cell(early, n)[2, 2] & 15) - int(cell(settled, n)[2, 2] & 15) for n in (0, new)]
    assert brighter[0] > 0 > brighter[1]


def test_the_trace_shows_a_loop_of_76_cycles_with_rdy_high(tmp_path):
    vcs = showing(tiles(". : 0 1  2 3 4 5  6 7 8 9  10 11 12 19")).machine
    names = [f"cpu.{name}" for name in ("phi0", "sync", "rdy", "ir", "bus__addr", "bus__rw")]
    names += [f"tia.{name}" for name in ("nusiz0", "nusiz1", "vdelp0", "x")]
    with vcs.trace(tmp_path / "frame.vcd", names):
        vcs.run(frames=1)
    changes = {
        name.split(".", 1)[1]: seen for name, seen in read_vcd(tmp_path / "frame.vcd").items()
    }

    # The state of every signal in the last clock of each CPU cycle.
    ends = [time for time, level in changes["cpu.phi0"].items() if level]
    column = {
        name: np.array(list(changes[name].values()))[
            np.searchsorted(list(changes[name]), ends, "right") - 1
        ]
        for name in names
    }
    address, fetch = column["cpu.bus__addr"], column["cpu.sync"] == 1
    starts = np.flatnonzero(fetch & (address == vcs.address("tile_loop"))).reshape(4, 16)
    exits = np.flatnonzero(fetch & (address == vcs.address("tile_loop_end")))

    assert (np.diff(starts) == 76).all()
    assert (column["cpu.rdy"] == 0).any()  # elsewhere the game does use WSYNC
    for row, end in zip(starts, exits, strict=True):
        inside = {name: values[row[0] : end] for name, values in column.items()}
        assert inside["cpu.rdy"].all()
        assert {*inside["tia.nusiz0"], *inside["tia.nusiz1"]} == {0x16}
        assert inside["tia.vdelp0"].all()
        assert LAX_INDIRECT_Y in inside["cpu.ir"]
        writes = (inside["cpu.bus__addr"] == COLUPF) & (inside["cpu.bus__rw"] == 0)
        assert list(inside["tia.x"][writes] // 3 + 1) == [39, 44, 54, 60] * 16


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_stella_gives_the_same_frames_and_ram(name):
    vcs, ours = boot(name), {}
    vcs._harness.listeners.append(
        lambda frame: ours.update({frame.number: (frame.pixels, vcs.ram)})
    )
    player = Player(Bench(vcs), name, RULES[name])
    player.wait(10)
    player.reset()
    for _ in range(30):
        player.push(roomiest(player.position))
    player.look()
    effect = range(vcs.frames - 18, vcs.frames)
    player.fire()
    while player.position.moves:
        player.push(tightest(player.position))
    player.look()
    assert {move.direction for move in player.moves} == set(LINES)

    frames = {*range(2, vcs.frames, 7), *effect, vcs.frames}
    theirs = capture(assembled.image(name).data, frames, player.inputs)
    for number in sorted(frames):
        (pixels, ram), (picture, their_ram, _) = ours[number], theirs[number]
        assert np.array_equal(pixels[12:259], picture[12:259]), f"frame {number}"
        assert np.array_equal(ram, their_ram), f"frame {number}"
