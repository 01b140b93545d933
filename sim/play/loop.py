"""The loop that runs a frame, shows it, and listens to the player."""

import logging

import pygame

from colorclock.sim.errors import InputError
from colorclock.sim.harness.speaker import Speakers

from .controls import HostControls
from .mouse import MousePaddle
from .pace import Pace
from .screen import Screen, Sound
from .session import Session

log = logging.getLogger("colorclock")

KEYS = "F8 phosphor, F9 pause, F10 step, F11 trace, F12 screenshot"
_TOO_SLOW = 0.95


class Loop:
    """Opens the window on construction."""

    def __init__(self, session: Session, phosphor: bool = False) -> None:
        self._session, self._harness = session, session.target.harness
        spec, tv = session.target.spec, self._harness.tv
        self._screen = Screen(tv)
        self._sound = Sound(Speakers(tv.clock_hz, spec.sound_curve, self._harness.driver.channels))
        pygame.joystick.init()
        self._controls = HostControls(spec.controls, spec.host_keys)
        self._mouse = MousePaddle()
        self._pace = Pace()
        self._phosphor = phosphor
        self._is_paused = self._has_warned = False

    def run(self) -> None:
        """Until the window is closed."""
        try:
            self._step()
            while self._listen():
                if self._is_paused:
                    self._screen.show(self._harness.frame)
                    pygame.time.wait(30)
                    self._pace.resume()
                else:
                    self._step()
                self._tell_state()
        finally:
            pygame.quit()

    def _step(self) -> None:
        previous = self._harness.frame if self._phosphor and self._harness.frames else None
        self._session.step(self._controls.next_frame() | self._mouse.next_frame())
        frame = self._harness.frame
        self._sound.play(frame)
        self._screen.show(frame, previous)
        self._pace.keep(len(frame.sound) / self._harness.tv.clock_hz)

    def _listen(self) -> bool:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            self._controls.handle(event)
            if not self._is_paused or event.type == pygame.MOUSEBUTTONUP:
                self._mouse.handle(event, self._screen.area)
            try:
                self._obey(event)
            except (InputError, OSError) as error:  # a full disk must not end the game
                log.warning(error)
        return True

    def _obey(self, event: pygame.event.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in (pygame.K_F9, pygame.K_PAUSE):
            self._is_paused = not self._is_paused
        elif key == pygame.K_F8:
            self._phosphor = not self._phosphor
        elif key == pygame.K_F10:
            self._is_paused = True
            self._step()
        elif key == pygame.K_F11:
            print(f"trace in {self._session.trace()}", flush=True)
            self._pace.resume()
        elif key == pygame.K_F12:
            print(f"screenshot in {self._session.screenshot()}", flush=True)
            self._pace.resume()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self._is_paused:
            if pixel := self._screen.pixel_at(self._harness.frame, event.pos):
                explanation, trace = self._session.explain(*pixel)
                print(f"{explanation}\n\ntrace in {trace}", flush=True)

    def _tell_state(self) -> None:
        state = KEYS
        if self._is_paused:
            state = f"paused after frame {self._harness.frames}; click a pixel to explain it"
        elif self._pace.speed < _TOO_SLOW:
            state = f"{self._pace.speed:.0%} of true speed"
            if not self._has_warned:
                self._has_warned = True
                log.warning(f"this computer is too slow for real time: the game runs at {state}")
        title = f"{self._session.target.program.name} - colorclock - {state}"
        if pygame.display.get_caption()[0] != title:
            pygame.display.set_caption(title)
