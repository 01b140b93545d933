"""Each explanation is held against the pixel itself, or against memory."""

import random
from pathlib import Path

import numpy as np
import pytest

from colorclock.sim import InputError, boot


def test_a_background_pixel_leads_to_its_write(stripes):
    vcs = boot(stripes)
    vcs.run(frames=3)
    found = vcs.explain(5, 101)
    write = found.writes["COLUBK"]
    assert (found.winner, found.color_register, found.color) == ("BACKGROUND", "COLUBK", 100)
    assert (found.line, found.clock) == (101, 73)
    # WSYNC lets go at clock 0, and the store takes three cycles.
    assert (write.value, write.frame, write.line, write.clock) == (100, 3, 101, 9)
    assert (write.instruction.address, write.instruction.text) == (
        stripes.labels["stripe"] + 2,
        "STX COLUBK",
    )
    assert write.instruction.label == "stripe+2"
    assert f"(stripe+2, {write.instruction.source})" in str(found)
    file, line = write.instruction.source.split(":")
    assert (
        "stx COLUBK"
        in Path(__file__).parents[2].joinpath(file).read_text().split("\n")[int(line) - 1]
    )


def test_a_write_of_an_earlier_frame_is_found(stripes):
    vcs = boot(stripes)
    vcs.run(frames=2)
    assert vcs.explain(100, 0).writes == {"COLUBK": None}
    vcs.hold("select")  # the program stops drawing
    vcs.run(frames=150)
    write = vcs.explain(0, 20).writes["COLUBK"]
    assert (write.value, write.frame, write.line) == (255, 3, 256)


def test_explaining_changes_nothing(stripes):
    vcs = boot(stripes)
    vcs.run(frames=2, cycles=700)
    before = vcs.cycle, vcs.ram.tobytes()
    vcs.explain(0, 9)
    assert (vcs.cycle, vcs.ram.tobytes()) == before


@pytest.mark.parametrize("pixel", [(160, 0), (0, 262), (-1, 5)])
def test_a_pixel_outside_the_frame_is_refused(stripes, pixel):
    vcs = boot(stripes)
    vcs.run(frames=2)
    with pytest.raises(InputError, match="outside frame 2; it has 160 columns and 262 rows"):
        vcs.explain(*pixel)


def edges(pixels, count):
    """Pixels on either side of a change of colour, where a clock's error would show."""
    rows, columns = np.nonzero(pixels[:, 1:] != pixels[:, :-1])
    chosen = random.Random(1).sample(list(zip(columns.tolist(), rows.tolist(), strict=True)), count)
    return [(x + side, y) for x, y in chosen for side in (0, 1)]


def test_pixels_of_a_racing_kernel_have_the_colours_and_graphics_written():
    vcs = boot("threes")
    vcs.run(frames=2)
    winners = set()
    for x, y in edges(vcs.frame.pixels, 40):
        found = vcs.explain(x, y)
        winners.add(found.winner)
        assert found.writes[found.color_register].value & 0xFE == vcs.frame.pixels[y, x]
        if found.winner.startswith("PLAYER"):
            assert found.writes[f"GRP{found.winner[-1]}"].value != 0
        elif found.winner.startswith("MISSILE"):
            assert found.writes[f"ENAM{found.winner[-1]}"].value & 2
        elif found.winner == "PLAYFIELD":
            (register,) = {"PF0", "PF1", "PF2"} & found.writes.keys()
            bit = int(str(found).split("bit ")[1][0])
            assert found.writes[register].value >> bit & 1
    assert {"PLAYER0", "PLAYER1", "PLAYFIELD", "BACKGROUND"} <= winners


def test_a_delayed_player_shows_the_write_before_the_other_players():
    vcs = boot("threes")
    vcs.run(frames=2)
    # The six digits of the score are drawn with both players delayed, so each has its own write.
    y = 34
    row = vcs.frame.pixels[y]
    for digit in range(6):
        left = 56 + 8 * digit
        lit = [x for x in range(left, left + 8) if row[x] != row[0]]
        found = vcs.explain(lit[0], y)
        graphics = found.writes[f"GRP{digit % 2}"]
        assert graphics.value == sum(0x80 >> x - left for x in lit)
        assert graphics.cycle < found.writes[f"GRP{1 - digit % 2}"].cycle


def test_text_on_the_800xl_leads_to_its_screen_byte_and_display_list():
    xl = boot("basic")
    xl.run_until(lambda xl: xl.frames and "READY" in xl.frame.text)
    xl.run(frames=2)
    row = xl.frame.text.split("\n").index("  READY")
    screen, display_list = (int.from_bytes(xl.peek(at, 2), "little") for at in ("savmsc", "sdlstl"))
    for column, letter in enumerate("READY", 2):
        cell = xl.frame.pixels[24 + 8 * row : 32 + 8 * row, 32 + 8 * column : 40 + 8 * column]
        assert cell[3].min() != cell[3].max()
        for x in 0, 7, np.argmax(cell[3]), np.argmin(cell[3]):
            lit = cell[3, x] == cell[3].max()
            found = xl.explain(32 + 8 * column + int(x), 27 + 8 * row)
            address = screen + 40 * row + column
            assert (found.winner, found.screen_byte) == ("PF2", address)
            assert found.color_register == ("COLPF1+COLPF2" if lit else "COLPF2")
            assert found.display_list == display_list + 5 + row
            write = found.writes[f"${address:04X}"]
            assert write.value == ord(letter) - 32 and write.instruction.source.startswith("os/")
    assert xl.explain(20, 100).screen_byte is None


@pytest.mark.slow
def test_players_and_missiles_on_the_800xl_lead_to_their_memory():
    xl = boot("maxtermind")
    xl.run(frames=30)
    xl.press("option")
    xl.run(frames=4)
    base, winners = xl.signal("antic.pmbase") << 8, set()
    for x in [100, 118, 142, 166, 190, 208, 212, 216, 221]:
        found = xl.explain(x, 34)
        winners.add(found.winner)
        assert found.writes[found.color_register].value & 0xFE == found.color
        if len(found.winner) == 2:
            page = 3 if found.winner[0] == "M" else 4 + int(found.winner[1])
            address = base + 256 * page + found.line
            assert found.writes[f"${address:04X}"].value == xl.peek(address)[0] != 0
            left = found.writes[f"HPOS{found.winner}"].value
            assert 0 <= found.clock - left < (2 if page == 3 else 8)
    assert {"P0", "P3", "M0", "BACKGROUND"} <= winners
