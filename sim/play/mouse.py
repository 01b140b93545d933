"""The mouse as a paddle."""

import pygame

from colorclock.sim.harness.controls import HIGHEST_POSITION, PADDLE_BUTTONS, PADDLES, Controls


class MousePaddle:
    """No paddle is plugged in until the mouse moves. The right button takes the next paddle."""

    def __init__(self) -> None:
        self._paddle = 0
        self._position: int | None = None
        self._is_down = self._was_clicked = False

    def handle(self, event: pygame.event.Event, picture: pygame.Rect) -> None:
        if event.type == pygame.MOUSEMOTION:
            # Clockwise, which games take for right, lowers the resistance.
            turn = (picture.right - 1 - event.pos[0]) / max(picture.width - 1, 1)
            self._position = round(HIGHEST_POSITION * min(max(turn, 0), 1))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._paddle = (self._paddle + 1) % len(PADDLES)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_down = self._was_clicked = True
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._is_down = False

    def next_frame(self) -> Controls:
        """A click that began and ended between two frames is held for one."""
        controls = set()
        if self._position is not None:
            controls.add(f"{PADDLES[self._paddle]}={self._position}")
        if self._is_down or self._was_clicked:
            controls.add(PADDLE_BUTTONS[self._paddle])
        self._was_clicked = False
        return frozenset(controls)
