"""The two channels share one load, so a steady level on one makes the other quieter."""

import wave

import numpy as np
import pytest

from tests.hdl.vcs.kernel import cartridge


@pytest.mark.parametrize(("other", "ratio"), [(5, 27 / 35), (15, 1 / 2)])
def test_in_a_runs_sound_file(colorclock, tmp_path, other, ratio):
    """A swing of 15 over a level v is (v + 15) / (v + 45) - v / (v + 30), and 1/3 over none."""

    def swing(level):
        tone = {10: ("AUDC0", 4), 20: ("AUDF0", 15), 30: ("AUDV0", 15), 40: ("AUDV1", level)}
        rom = tmp_path / "tone.bin"
        rom.write_bytes(cartridge([tone, *[{}] * 240]))
        arguments = "--scheme 3F --frames 40 --no-vcd --out".split()
        assert colorclock("run", rom, *arguments, tmp_path / "out").status == 0
        with wave.open(str(tmp_path / "out/audio.wav")) as sound:
            return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)[-9600:].std()

    assert swing(other) / swing(0) == pytest.approx(ratio, abs=0.01)
