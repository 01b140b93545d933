"""The terminal's keys as switches. It never says that a key is up, so each is held for a moment."""

from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..ports import Joystick
from .escapes import EscapeDecoder
from .strokes import Action, KeyMap

HOLD_TICKS = 6  # longer than the gap in a keyboard's auto-repeat, so that a held key stays down


class Binding(data.Struct):
    action: Action
    value: 8


class Terminal(wiring.Component):
    """
    Members:
        tick: A pulse about once a frame.
        console: The keys that are held, and the switches that have been flipped.
        typed: High for one clock, when `key` is to be typed.
    """

    byte: In(8)
    valid: In(1)
    tick: In(1)
    joystick: Out(Joystick)
    console: Out(8)
    brk: Out(1)
    key: Out(8)
    typed: Out(1)

    def __init__(self, keys: KeyMap) -> None:
        self._keys = keys
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.decoder = decoder = EscapeDecoder()
        m.d.comb += [
            decoder.byte.eq(self.byte),
            decoder.valid.eq(self.valid),
            decoder.tick.eq(self.tick),
        ]

        binding: Any = Signal(Binding)
        m.d.sync += binding.action.eq(Action.NONE)
        with m.If(decoder.strobe), m.Switch(decoder.stroke):
            for stroke, (action, value) in self._keys.items():
                with m.Case(stroke):
                    m.d.sync += [binding.action.eq(action), binding.value.eq(value)]

        def held(action: Action, value: Value) -> Signal:
            name = action.name.lower()
            level = Signal(len(value), name=name)
            ticks_left = Signal(range(HOLD_TICKS + 1), name=f"{name}_ticks_left")
            with m.If(binding.action == action):
                m.d.sync += [level.eq(value), ticks_left.eq(HOLD_TICKS)]
            with m.Elif(self.tick), m.If(ticks_left != 0):
                m.d.sync += ticks_left.eq(ticks_left - 1)
                with m.If(ticks_left == 1):
                    m.d.sync += level.eq(0)
            return level

        flipped = Signal(8)
        with m.If(binding.action == Action.FLIP):
            m.d.sync += flipped.eq(flipped ^ binding.value)

        on = Value.cast(1)
        m.d.comb += [
            self.joystick.as_value()[:4].eq(held(Action.PUSH, binding.value[:4])),
            self.joystick.fire.eq(held(Action.FIRE, on)),
            self.console.eq(held(Action.PRESS, binding.value) | flipped),
            self.brk.eq(held(Action.BREAK, on)),
            self.key.eq(binding.value),
            self.typed.eq(binding.action == Action.TYPE),
        ]
        return m
