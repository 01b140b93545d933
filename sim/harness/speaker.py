"""From a chip's sound level on every colour clock to 48 kHz samples.

The level is a square wave with harmonics far above hearing, so it is filtered before each drop in
rate. A short filter of our own brings 3.58 MHz down to 94 kHz, cheaply; libsoxr does the rest.
"""

import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr  # type: ignore[import-untyped]
from numpy.typing import NDArray

RATE = 48_000
MAX_WAV_SECONDS = 12 * 3600  # a WAV file cannot pass 4 GB

_BLOCK = 38  # clocks to one sample of the first stage
_BLOCKS = 8  # the length of its filter, which passes 20 kHz and is 80 dB down from 74 kHz
_TAPS = np.sinc(np.linspace(-0.5, 0.5, _BLOCK * _BLOCKS) * _BLOCKS) * np.kaiser(_BLOCK * _BLOCKS, 8)
_PHASES = (_TAPS / _TAPS.sum()).astype(np.float32).reshape(_BLOCKS, _BLOCK)

_COUPLING = 1 - 2 * np.pi * 8 / RATE  # the output capacitor, which blocks all below 8 Hz
_DECAY = _COUPLING ** np.arange(1, 4097)
_FULL_SCALE = 28_000  # leaves room for the filters' overshoot


class Speaker:
    """`curve` says how far each level swings it, from 0 to 1."""

    def __init__(self, clock_hz: int, curve: Sequence[float]) -> None:
        self._curve = np.array(curve, np.float32)
        self._pending: NDArray[np.uint16] | None = None
        self._rest = 0.0
        self._charge = 0.0
        self._resampler = soxr.ResampleStream(clock_hz / _BLOCK, RATE, 1, quality="HQ")

    def feed(self, levels: NDArray[np.uint16]) -> NDArray[np.int16]:
        """The samples that these further clocks complete."""
        if self._pending is None:  # the level at power-on is silence
            self._rest = float(self._curve[levels[0]])
            self._pending = np.full(_BLOCK * (_BLOCKS - 1), levels[0])
        levels = np.concatenate((self._pending, levels))
        count = max(len(levels) // _BLOCK - (_BLOCKS - 1), 0)
        self._pending = levels[count * _BLOCK :]
        if levels.min() == levels.max():
            slow = np.full(count, self._curve[levels[0]])
        else:
            blocks = self._curve.take(levels[: len(levels) // _BLOCK * _BLOCK])
            parts = _PHASES @ blocks.reshape(-1, _BLOCK).T
            slow = np.add.reduce([parts[n, n : n + count] for n in range(_BLOCKS)])
        return self._couple(self._resampler.resample_chunk(slow - np.float32(self._rest)))

    def flush(self) -> NDArray[np.int16]:
        return self._couple(self._resampler.resample_chunk(np.empty(0, np.float32), last=True))

    def _couple(self, samples: NDArray[np.float32]) -> NDArray[np.int16]:
        """A one-pole high-pass filter, in closed form over stretches short enough to be exact."""
        out = samples.astype(np.float64)
        for start in range(0, len(out), len(_DECAY)):
            stretch = out[start : start + len(_DECAY)]
            decay = _DECAY[: len(stretch)]
            charge = decay * (self._charge + (1 - _COUPLING) * np.cumsum(stretch / decay))
            self._charge = charge[-1]
            stretch -= charge
        return np.clip(np.rint(out * _FULL_SCALE), -32768, 32767).astype(np.int16)


class Speakers:
    """One for each channel. Their samples come as a row for each moment, the left one first."""

    def __init__(self, clock_hz: int, curve: Sequence[float], channels: int) -> None:
        self.channels = channels
        self._speakers = [Speaker(clock_hz, curve) for _ in range(channels)]

    def feed(self, levels: NDArray[np.uint16]) -> NDArray[np.int16]:
        pairs = zip(self._speakers, levels.reshape(-1, self.channels).T, strict=True)
        return np.column_stack([speaker.feed(channel) for speaker, channel in pairs])

    def flush(self) -> NDArray[np.int16]:
        return np.column_stack([speaker.flush() for speaker in self._speakers])


class WavFile:
    """What the speakers put out. Sound past `MAX_WAV_SECONDS`, in stereo half that, is dropped."""

    def __init__(self, path: Path, speakers: Speakers) -> None:
        self._speakers = speakers
        self._wave = wave.open(str(path), "wb")
        self._wave.setparams((speakers.channels, 2, RATE, 0, "NONE", ""))

    def feed(self, levels: NDArray[np.uint16]) -> None:
        if self._wave.tell() * self._speakers.channels < MAX_WAV_SECONDS * RATE:
            self._wave.writeframesraw(self._speakers.feed(levels).tobytes())

    def close(self) -> None:
        with self._wave:
            self._wave.writeframes(self._speakers.flush().tobytes())
