"""The window, and the sound that goes with it."""

import logging
import os

import numpy as np
import pygame

from colorclock.sim.errors import InputError
from colorclock.sim.harness import television
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.speaker import RATE, Speakers

from . import phosphor

log = logging.getLogger("colorclock")

_LEAD = RATE // 20  # samples in hand before sound starts, against a late frame
_BACKLOG = RATE // 5  # and the most that may wait


class Screen:
    """A window that can be resized, and keeps the proportions of the picture's `area`."""

    def __init__(self, tv: television.Standard) -> None:
        self._tv = tv
        try:
            pygame.display.init()
            # Where there is no display, SDL falls back on drivers that show nothing.
            if pygame.display.get_driver() in ("offscreen", "dummy"):
                if not os.environ.get("SDL_VIDEODRIVER"):
                    raise pygame.error("none was found")
            pygame.display.set_mode(television.place(0, 0, tv).screen, pygame.RESIZABLE)
        except pygame.error as error:
            raise InputError(
                f"there is no display to open a window on ({error}); "
                "use `colorclock run`, which needs none"
            ) from None
        self.area = pygame.Rect(0, 0, 1, 1)

    def show(self, frame: Raster, afterglow: Raster | None = None) -> None:
        """`afterglow` is an earlier frame to blend with it."""
        window = pygame.display.get_surface()
        assert window is not None
        lines, columns = frame.pixels[frame.visible_rows].shape
        placed = television.place(lines, columns // frame.columns_per_clock, self._tv)
        screen = pygame.Rect((0, 0), placed.screen).fit(window.get_rect())
        zoom = screen.width / placed.screen[0]
        corner, size = np.multiply(placed.corner, zoom), np.multiply(placed.size, zoom)
        self.area = pygame.Rect(*corner, *size).move(screen.topleft)
        window.fill("black")
        if lines:
            rgb = phosphor.blend(frame, afterglow or frame)
            picture = pygame.image.frombytes(rgb.tobytes(), (columns, lines), "RGB")
            window.blit(pygame.transform.scale(picture.convert(), self.area.size), self.area)
        pygame.display.flip()

    def pixel_at(self, frame: Raster, position: tuple[int, int]) -> tuple[int, int] | None:
        """The column and row of `frame.pixels` that a point of the window shows."""
        if not self.area.collidepoint(position):
            return None
        rows = range(len(frame.pixels))[frame.visible_rows]
        x, y = position[0] - self.area.left, position[1] - self.area.top
        column = x * frame.pixels.shape[1] // self.area.width
        return column, rows[y * len(rows) // self.area.height]


class Sound:
    """Plays each frame's sound after the last. Without a sound device it does nothing."""

    def __init__(self, speakers: Speakers) -> None:
        self._speakers = speakers
        self._waiting = np.empty((0, speakers.channels), np.int16)
        self._channel = None
        try:
            pygame.mixer.init(RATE, -16, speakers.channels, 512, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)
        except pygame.error as error:
            log.warning(f"playing without sound: {error}")

    def play(self, frame: Raster) -> None:
        if self._channel is None:
            return
        self._waiting = np.vstack((self._waiting, self._speakers.feed(frame.sound)))[-_BACKLOG:]
        needed = 1 if self._channel.get_busy() else _LEAD
        if self._channel.get_queue() is None and len(self._waiting) >= needed:
            self._channel.queue(pygame.mixer.Sound(buffer=self._waiting.tobytes()))
            self._waiting = self._waiting[:0]
