"""The machine's side of the video output: its beam, cropped and packed into words."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..ports import Video
from .modes import Picture


class Words(wiring.Signature):
    """A picture on its way to the buffer.

    Members:
        load: High in the clock at whose end `addr` and `data` change. They then hold for as many
            colour clocks as a word has, which is how they can cross to another clock.
    """

    def __init__(self, picture: Picture) -> None:
        super().__init__(
            {"addr": Out(picture.address_width), "data": Out(picture.word_width), "load": Out(1)}
        )


class Capture(wiring.Component):
    """One step of `sync` is one colour clock, which brings `pixels_per_clock` pixels."""

    video: Any
    line: Signal
    words: Any

    def __init__(self, picture: Picture, pixels_per_clock: int) -> None:
        self._picture, self._pixels_per_clock = picture, pixels_per_clock
        super().__init__(
            {"video": In(Video(pixels_per_clock)), "line": In(9), "words": Out(Words(picture))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        picture, video, words = self._picture, self.video, self.words
        clocks_per_word = picture.pixels // self._pixels_per_clock

        arriving = Cat(
            video.color.word_select(n, 8)[-picture.bits :] for n in range(self._pixels_per_clock)
        )
        earlier = Signal(picture.word_width - len(arriving))
        word = Cat(earlier, arriving)

        capturing = Signal()
        clock = Signal(range(clocks_per_word))
        column = Signal(picture.column_width)
        row = Signal.like(self.line)

        with m.If(video.x == picture.first_clock - 1):
            below_top = (self.line - picture.first_line)[: len(row)]
            m.d.sync += [
                row.eq(below_top),
                capturing.eq(below_top < picture.rows),
                clock.eq(0),
                column.eq(0),
            ]
        with m.Elif(capturing):
            m.d.sync += [earlier.eq(word[len(arriving) :]), clock.eq(clock + 1)]
            with m.If(clock == clocks_per_word - 1):
                m.d.comb += words.load.eq(1)
                m.d.sync += [
                    words.addr.eq(Cat(column, row)),
                    words.data.eq(word),
                    clock.eq(0),
                    column.eq(column + 1),
                    capturing.eq(column != picture.words - 1),
                ]
        return m
