"""The monitor's side of the video output: words in, and a pixel out on every clock."""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from .buffer import Buffer
from .modes import LINES_PER_ROW, Mode, Picture
from .pattern import ColorBars
from .raster import Raster, Rgb, Timing

Palette = Sequence[Sequence[int]]
"""Red, green and blue, from 0 to 255, for each of the 256 colour values. Value 0 is black."""

# A row is shown from two of the machine's lines after it was begun. The monitor's lines are a
# little shorter, and gain half a line over a frame, so four rows leave room on both sides.
_LAG_ROWS = 2
# The clocks from the raster to a colour (start, read, load, look up), less the one to its timing.
_LEAD = 3


class VideoOutput(wiring.Component):
    """
    Line buffers need the machine to start with `run`, from its line 0, and to keep `Mode.pace`.

    Members:
        run: The raster waits while this is low.
        test: Show the test pattern instead.
        write, w_addr, w_data: See `Buffer`.
        rgb: Black outside the picture, as an analogue monitor needs.
    """

    run: Signal
    test: Signal
    write: Signal
    w_addr: Signal
    w_data: Signal
    rgb: Rgb
    timing: Timing

    def __init__(self, mode: Mode, picture: Picture, palette: Palette) -> None:
        if any(palette[0]):
            raise ValueError("colour value 0 must be black")
        self._mode, self._picture, self._palette = mode, picture, palette
        super().__init__(
            {
                "run": In(1),
                "test": In(1),
                "write": In(1),
                "w_addr": In(picture.address_width),
                "w_data": In(picture.word_width),
                "rgb": Out(Rgb),
                "timing": Out(Timing),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        mode, picture = self._mode, self._picture
        _, top = picture.corner(mode)
        first_y = (top - (picture.first_line + _LAG_ROWS) * LINES_PER_ROW) % mode.v.total

        m.submodules.raster = raster = Raster(mode, first_y)
        m.submodules.buffer = buffer = Buffer(picture)
        m.d.comb += [
            raster.run.eq(self.run),
            self.timing.eq(raster.timing),
            buffer.write.eq(self.write),
            buffer.w_addr.eq(self.w_addr),
            buffer.w_data.eq(self.w_data),
        ]
        self._fetch(m, raster, buffer)

        # Zeros follow the last word through the shifter, and make the border.
        load = Signal()
        shifter = Signal(picture.word_width)
        repeat = Signal(range(picture.zoom))
        m.d.sync += [load.eq(buffer.read), repeat.eq(repeat + 1)]
        with m.If(load):
            m.d.sync += [shifter.eq(buffer.r_data), repeat.eq(0)]
        with m.Elif(repeat == picture.zoom - 1):
            m.d.sync += [shifter.eq(shifter >> picture.bits), repeat.eq(0)]

        colors = [int.from_bytes(bytes(rgb), "little") for rgb in self._palette]
        colors = colors[:: 1 << 8 - picture.bits]
        palette: Memory = Memory(shape=24, depth=len(colors), init=colors)
        m.submodules.palette = palette
        look_up = palette.read_port()
        m.submodules.bars = bars = ColorBars(mode)
        m.d.comb += [
            look_up.addr.eq(shifter[: picture.bits]),
            bars.x.eq(raster.x),
            bars.y.eq(raster.y),
            self.rgb.eq(Mux(self.test, bars.rgb, look_up.data)),
        ]
        return m

    def _fetch(self, m: Module, raster: Raster, buffer: Buffer) -> None:
        """Read each word of a row just before it is due."""
        picture = self._picture
        left, top = picture.corner(self._mode)

        line = Signal.like(raster.y)
        fetching = Signal()
        column = Signal(picture.column_width)
        wait = Signal(range(picture.pixels * picture.zoom))
        m.d.sync += [line.eq(raster.y - top), buffer.read.eq(0)]
        m.d.comb += buffer.r_addr.eq(Cat(column, line >> 1))  # two lines to a row

        with m.If(raster.x == left - _LEAD):
            is_shown = line < picture.rows * LINES_PER_ROW
            m.d.sync += [fetching.eq(is_shown), buffer.read.eq(is_shown), column.eq(0), wait.eq(0)]
        with m.Elif(fetching):
            m.d.sync += wait.eq(wait + 1)
            with m.If(wait == picture.pixels * picture.zoom - 1):
                goes_on = column != picture.words - 1
                m.d.sync += [
                    fetching.eq(goes_on),
                    buffer.read.eq(goes_on),
                    column.eq(column + 1),
                    wait.eq(0),
                ]
