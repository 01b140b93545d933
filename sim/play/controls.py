"""The host's keyboard and gamepads as a machine's controls."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import pygame
from pygame.joystick import JoystickType

from colorclock.sim.errors import InputError
from colorclock.sim.harness.controls import Controls, ControlSet
from colorclock.sim.machines.spec import HostKeys

_ARROWS = {pygame.K_UP: "up", pygame.K_DOWN: "down", pygame.K_LEFT: "left", pygame.K_RIGHT: "right"}
_STICK = {**_ARROWS, pygame.K_LALT: "fire", pygame.K_RCTRL: "fire"}

_SHORTEST_PRESS = 2  # frames, so that a program that looks once a frame sees a tap
_PAUSE, _PAUSE_BEFORE_SAME_KEY = 1, 4  # for POKEY's debounce, and for the OS's


Meaning = TypeVar("Meaning")


@dataclass
class _Press:
    key: int
    controls: Controls
    frames: int = 0
    is_over: bool = False


class HostControls:
    """Feed it events, and ask once a frame what is down."""

    def __init__(self, controls: ControlSet, keys: HostKeys) -> None:
        self._typing, self._pad_buttons = controls.typing, keys.pad_buttons
        self._switch_keys = _STICK | _by_code(keys.switches)
        self._toggle_keys = _by_code(keys.toggles)
        self._special_keys, self._cursor_keys = _by_code(keys.keys), _by_code(keys.cursor)
        self._switches: list[_Press] = []
        self._typed: deque[_Press] = deque()  # the Atari sees one key at a time
        self._last_typed: Controls = frozenset()
        self._frames_up = 0
        self._toggled: set[str] = set()
        self._pads: dict[int, JoystickType] = {}

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.KEYUP:
            for press in (*self._switches, *self._typed):
                press.is_over |= press.key == event.key
        elif event.type == pygame.JOYDEVICEADDED:
            pad = pygame.joystick.Joystick(event.device_index)
            self._pads[pad.get_instance_id()] = pad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._pads.pop(event.instance_id, None)

    def next_frame(self) -> Controls:
        self._switches = [
            press for press in self._switches if press.frames < _SHORTEST_PRESS or not press.is_over
        ]
        down = self._toggled | self._next_key()
        for press in self._switches:
            press.frames += 1
            down |= press.controls
        for prefix, pad in zip(("", "p1"), self._pads.values(), strict=False):
            down |= self._read_pad(pad, prefix)
        return frozenset(down)

    def _press(self, event: pygame.event.Event) -> None:
        if keys := self._keyboard_keys(event):
            self._typed.append(_Press(event.key, keys))
        elif event.key in self._switch_keys:
            self._switches.append(_Press(event.key, frozenset({self._switch_keys[event.key]})))
        elif event.key in self._toggle_keys:
            self._toggled ^= {self._toggle_keys[event.key]}

    def _keyboard_keys(self, event: pygame.event.Event) -> Controls:
        """Keys go by the character that they type, so that any layout works."""
        if self._typing is None:
            return frozenset()
        shift = {"shift"} if event.mod & pygame.KMOD_SHIFT else set()
        control = {"control"} if event.mod & pygame.KMOD_LCTRL else set()
        if event.key in self._cursor_keys:
            return self._cursor_keys[event.key] if control else frozenset()
        if event.key in self._special_keys:
            return self._special_keys[event.key] | shift | control
        character = chr(event.key) if control and event.key < 128 else event.unicode
        try:
            strokes = self._typing(character) if len(character) == 1 else ()
        except InputError:
            return frozenset()
        shift = shift if character.isalpha() else set()
        return strokes[0] | control | shift if strokes else frozenset()

    def _next_key(self) -> Controls:
        if self._typed:
            press = self._typed[0]
            pause = _PAUSE_BEFORE_SAME_KEY if press.controls == self._last_typed else _PAUSE
            if press.frames >= _SHORTEST_PRESS and (press.is_over or len(self._typed) > 1):
                self._last_typed, self._frames_up = self._typed.popleft().controls, 0
            elif self._frames_up >= pause:
                press.frames += 1
                return press.controls
        self._frames_up += 1
        return frozenset()

    def _read_pad(self, pad: JoystickType, prefix: str) -> set[str]:
        x, up = pad.get_hat(0) if pad.get_numhats() else (0, 0)
        if pad.get_numaxes() >= 2:
            x, up = x or round(pad.get_axis(0)), up or -round(pad.get_axis(1))
        buttons = {button for button in range(pad.get_numbuttons()) if pad.get_button(button)}
        stick = {"up": up > 0, "down": up < 0, "left": x < 0, "right": x > 0}
        stick["fire"] = bool(buttons & {0, 1, 2, 3})
        console = {name for button, name in self._pad_buttons.items() if button in buttons}
        return {prefix + name for name, is_on in stick.items() if is_on} | console


def _by_code(by_name: Mapping[str, Meaning]) -> dict[int, Meaning]:
    return {getattr(pygame, f"K_{name}"): meaning for name, meaning in by_name.items()}
