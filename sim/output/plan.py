"""What `colorclock run` is asked for."""

from dataclasses import dataclass, field
from functools import cached_property

from colorclock.sim.debug.animation import MAX_FRAMES
from colorclock.sim.errors import InputError
from colorclock.sim.harness.script import Script
from colorclock.sim.harness.when import Span, When


@dataclass(frozen=True)
class Trigger:
    """What `debug.triggers` reads, which time that it is met, and the cycles to trace around it."""

    text: str
    before: int
    after: int
    nth: int = 1


@dataclass(frozen=True)
class Plan:
    """
    Attributes:
        vcd: A window, True for the last frame, or False. With a trigger, the window is searched.
        animations: The frames for each animation, by its file's name.
    """

    frames: int | None = None
    dumps: tuple[Span, ...] = ()
    script: Script = field(default_factory=Script)
    vcd: Span | bool = True
    signals: tuple[str, ...] | None = None
    trigger: Trigger | None = None
    fst: bool = False
    beam_maps: bool = False
    logs: bool = False
    reports: bool = False
    profile: bool = False
    animations: dict[str, Span] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for when in self.moments:
            if self.frames and not when.is_cycle and when.number > self.frames:
                raise InputError(f"frame {when} is past --frames {self.frames}; raise --frames")
        for span in self.animations.values():
            if span.first.is_cycle or span.last.is_cycle:
                raise InputError(f"an animation takes frames, not {span}; write it like 60-120")
            if span.last.number - span.first.number >= MAX_FRAMES:
                raise InputError(f"an animation has at most {MAX_FRAMES} frames; narrow {span}")

    @cached_property
    def mixed_spans(self) -> list[Span]:
        """Those with a frame at one end and a cycle at the other."""
        spans = [*self.dumps, self.vcd] if isinstance(self.vcd, Span) else self.dumps
        return [span for span in spans if span.first.is_cycle != span.last.is_cycle]

    @property
    def moments(self) -> list[When]:
        """Those that dumps, animations and the trace need."""
        spans = [*self.dumps, *self.animations.values()]
        spans += [self.vcd] if isinstance(self.vcd, Span) else []
        return [when for span in spans for when in (span.first, span.last)]

    @property
    def last_frame(self) -> int | None:
        """Where the run is told to end, whatever else it needs."""
        return self.frames or (None if self.moments else self.script.frames)

    @property
    def is_open(self) -> bool:
        """Nothing says how long to run, or what to do."""
        return not (self.last_frame or self.moments or self.script.steps or self.trigger)
