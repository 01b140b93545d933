import numpy as np
import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from colorclock.hdl.video.hdmi import HdmiEncoder
from colorclock.hdl.video.modes import MODES
from colorclock.hdl.video.raster import Raster
from colorclock.sim.engines import Design, Factory, start
from tests.hdl.boards import hdmi_sink, monitor


class Source(wiring.Component):
    """Each pixel's colour is its place on the raster."""

    level: In(8)
    sample: Out(30)

    def __init__(self, name):
        super().__init__()
        self._mode = MODES[name]

    def elaborate(self, platform):
        m, mode, place = Module(), self._mode, Signal(24)
        m.submodules.raster = raster = Raster(mode, mode.v.total - 3)
        m.submodules.encoder = encoder = HdmiEncoder(mode, mode.pixel_hz)
        m.d.sync += place.eq(raster.x | raster.y << 12)
        m.d.comb += [
            raster.run.eq(1),
            encoder.timing.eq(raster.timing),
            encoder.rgb.eq(place),
            encoder.level.eq(self.level),
            self.sample.eq(encoder.lanes),
        ]
        return m


@pytest.mark.parametrize(
    "name, vic",
    [("ntsc", 2), pytest.param("pal", 17, marks=pytest.mark.slow)]
    + [pytest.param("640x480", 1, marks=pytest.mark.slow)],
)
def test_a_television_gets_the_picture_and_the_sound(name, vic):
    source, hz = (
        start(Design("hdmi", Factory(f"{__name__}:Source", (name,)))),
        monitor.PIXEL_HZ[name],
    )
    levels, step = np.random.default_rng(1).integers(0, 256, 50), 12_000
    symbols = np.empty((len(levels), step), np.uint32)
    for level, row in zip(levels, symbols, strict=True):
        source.set("level", int(level))
        source.run(step, row)
    signals, packets = hdmi_sink.decode(*(symbols.ravel()[1000:] >> n & 1023 for n in (0, 10, 20)))

    (picture,), (h, v) = monitor.pictures(signals, name), monitor.FORMATS[name]
    x, y = np.meshgrid(*(np.arange(axis.active) + axis.sync + axis.back_porch for axis in (h, v)))
    assert np.array_equal(picture.astype(int) @ [1, 1 << 8, 1 << 16], x | y << 12)

    regenerations = hdmi_sink.of_type(packets, 1)
    ((n, cts),) = set(map(hdmi_sink.regeneration, regenerations))
    assert n == 6144 and hz * n / cts / 128 == 48_000
    assert abs(np.diff([packet.clock for packet in regenerations]) - cts).max() <= sum(h)

    avi, audio = (hdmi_sink.of_type(packets, kind) for kind in (0x82, 0x84))
    assert len(avi) == len(audio) == 2, "one of each for each frame"
    version, fields = hdmi_sink.info_frame(avi[0])
    assert (version, len(fields), fields[0] >> 5, fields[3], fields[4]) == (2, 13, 0, vic, 0)
    assert hdmi_sink.info_frame(audio[0]) == (1, b"\x01" + bytes(9))
    assert {packet.header[0] for packet in packets} == {0, 1, 2, 0x82, 0x84}

    sound, period = hdmi_sink.sound(packets), hz / 48_000
    # No sample is lost or doubled: each arrives within a line of its time.
    assert np.ptp(sound.clocks - np.arange(len(sound.clocks)) * period) <= sum(h)
    (status,) = sound.status
    assert (status[:2], status[24:28], status[32:36]) == ("00", "0100", "0100")  # PCM, 48 kHz, 16
    assert np.array_equal(sound.left, sound.right)
    steady = np.searchsorted(sound.clocks, (np.arange(len(levels)) + 0.5) * step)
    assert sound.left[steady] / 256 == pytest.approx(levels * period / 8, abs=20)
