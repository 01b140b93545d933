"""A whole run, from cycle 0 to its files."""

import logging
import textwrap
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from colorclock.sim.debug import profile, trace, triggers
from colorclock.sim.debug.trace import Window
from colorclock.sim.engines.trace import fst
from colorclock.sim.errors import InputError
from colorclock.sim.harness.interruption import uninterrupted
from colorclock.sim.harness.stops import Stop
from colorclock.sim.harness.when import Span, When
from colorclock.sim.machines.target import Target
from colorclock.sim.testbench.bench import Bench, CheckFailed, Testbench
from colorclock.sim.testbench.machine import Machine

from .folder import RECORD, Folder
from .plan import Plan, Trigger
from .recorder import Recorder
from .tracer import Tracer, clocks_in

log = logging.getLogger("colorclock")

DEFAULT_FRAMES = 300
PROMPT_START = 60  # a program that is loaded by this frame counts its frames from power-on
FRAMES_TO_BEGIN_LOADING = 1800  # a DOS may have to boot first
FRAMES_AFTER_INPUT = 60
FRAMES_FOR_TRIGGER = 600
PROFILE = "profile.txt"


class NeverFired(InputError):
    """The run is whole but for its trace."""


class Run:
    """Everything is checked before any long work: the plan here, and the folder in `execute`."""

    def __init__(self, target: Target, plan: Plan, out: Path) -> None:
        self._target, self._plan = target, plan
        self._harness = harness = target.harness
        harness.stimulate(plan.script.schedule(target.spec.controls))
        trace.choose(target, plan.signals)
        self._stop = triggers.parse(target, plan.trigger.text) if plan.trigger else None
        if plan.fst:
            fst.library()
        longest = harness.driver.longest_frame // harness.clocks_per_cycle
        for when in plan.moments:
            if when.is_cycle and plan.frames and when.number > plan.frames * longest:
                raise InputError(f"cycle {when} is past --frames {plan.frames}; raise --frames")

        self.folder = Folder(out, target.input_files)
        self.tracer: Tracer | None = None
        self._checked: list[str] = []

    @property
    def expected_frames(self) -> int | None:
        """A guess, for a progress bar."""
        ends = map(self._harness.frame_near, self._plan.moments)
        return self._plan.last_frame or max(ends, default=None)

    def execute(self, report: Callable[[str], None], testbench: Testbench | None = None) -> None:
        """Follow the plan, or play the testbench if the plan is open.

        `report` is told of each check of the testbench, and of the trigger.
        After Ctrl-C or a failed check, the files are valid as far as the run got.
        """
        with self.folder.open():
            if self._plan.vcd:
                self.tracer = self._make_tracer()
            self.folder.require([PROFILE] if self._plan.profile else [])
            known_dumps = islice(self._known_dumps(), 1000)
            recorder = Recorder(self._target, self.folder, self._plan, known_dumps)
            try:
                self._record(recorder, report, testbench)
            except BaseException:
                if RECORD not in self.folder.written:
                    with uninterrupted():
                        recorder.abandon()
                raise

    def _make_tracer(self) -> Tracer:
        plan = self._plan
        file = "trace.fst" if plan.fst else "trace.vcd"
        tracer = Tracer(self._target, self.folder, plan.signals, file)
        if plan.trigger:
            cycles = plan.trigger.before + plan.trigger.after
            tracer.announce(cycles * self._harness.clocks_per_cycle)
        elif isinstance(plan.vcd, Span):
            tracer.announce(clocks_in(plan.vcd, self._harness))
        return tracer

    def _record(
        self, recorder: Recorder, report: Callable[[str], None], testbench: Testbench | None
    ) -> None:
        try:
            if testbench and self._plan.is_open:
                machine = Machine(self._target)
                bench = Bench(machine, recorder.dump, lambda claim: report(f"ok: {claim}"))
                self._play(testbench, bench)
            else:
                self._follow_plan(report)
            if not self._plan.dumps:
                recorder.dump()
            if self._plan.profile:
                self._write_profile(report)
            self._harness.watchdog.conclude()
        except (KeyboardInterrupt, BrokenPipeError, CheckFailed, NeverFired) as cause:
            with uninterrupted():
                if isinstance(cause, CheckFailed) and self._harness.frames:
                    recorder.dump()
                recorder.finish(complete=False, checked=self._checked)
            raise
        with uninterrupted():
            recorder.finish(complete=True, checked=self._checked)

    def _write_profile(self, report: Callable[[str], None]) -> None:
        """The first frame is passed over if there are more, as it begins at power-on."""
        frames = min(max(self._harness.frames - 1, 1), profile.MAX_FRAMES)
        text = f"{profile.of_last_frames(self._target, frames)}\n"
        self.folder.write(PROFILE, text.encode())
        report(text)

    def _play(self, testbench: Testbench, bench: Bench) -> None:
        self._checked = bench.checked
        testbench(bench)
        self._end_with(self._harness.frames + 1)

    def _follow_plan(self, report: Callable[[str], None]) -> None:
        harness, plan = self._harness, self._plan
        met = 0
        if plan.trigger and self._stop:
            met = self._trace_trigger(plan.trigger, self._stop, report)
        elif self.tracer and isinstance(plan.vcd, Span):
            self.tracer.trace(plan.vcd, plan.last_frame)
        self._end_with(plan.last_frame or self._find_last_frame())
        for span in plan.dumps:
            if span.first.is_cycle and span.first.number >= harness.cycle:
                log.warning(f"the run ended at cycle {harness.cycle}, before --dump {span}")
        if plan.trigger and self._stop and met < plan.trigger.nth:
            window = isinstance(plan.vcd, Span)
            searched = f"in {plan.vcd}" if window else f"in {harness.frames} frames"
            happened = (
                f"happened only {met} of {plan.trigger.nth} times" if met else "did not happen"
            )
            raise NeverFired(
                f"{self._stop.description} {happened} {searched}, so there is no trace; "
                f"{'widen --vcd' if window else 'raise --frames'}, or check the inputs"
            )

    def _trace_trigger(self, trigger: Trigger, stop: Stop, report: Callable[[str], None]) -> int:
        """Returns how often it was met."""
        harness, plan = self._harness, self._plan
        ends = [When(plan.last_frame)] if plan.last_frame else []
        if isinstance(plan.vcd, Span):
            harness.run_to(plan.vcd.start, plan.last_frame)
            ends.append(plan.vcd.end)
        if (
            met := stop.run(harness, ends or [When(FRAMES_FOR_TRIGGER)], trigger.nth)
        ) < trigger.nth:
            return met
        clock, steps = harness.engine.clock, harness.clocks_per_cycle
        frame = harness.frames_begun
        report(f"trigger: {stop.described(met)}, in frame {frame}, at cycle {harness.cycle}")
        if remark := triggers.remark(self._target, stop):
            report(textwrap.indent(remark, "    "))
        start, end = clock - trigger.before * steps, clock + trigger.after * steps
        if self.tracer:
            marker = clock - 1 if stop.is_past else clock
            self.tracer.retrace(Window(min(start, clock - 1), max(end, marker + 1), marker))
        return met

    def _end_with(self, frame: int) -> None:
        harness = self._harness
        if self.tracer and self._plan.vcd is True and not self._plan.trigger:
            if harness.frames < frame:
                self.tracer.trace(Span(When(frame), When(frame)))
            else:
                self.tracer.retrace(Window(*harness.frame_clocks))
        harness.run_to(When(frame))

    def _find_last_frame(self) -> int:
        """Which frame holds a cycle is known only once that frame has ended, so this may run it."""
        harness, moments = self._harness, self._plan.moments
        if not moments and not self._plan.trigger:
            return self._default_length()
        cycle = max((when.number for when in moments if when.is_cycle), default=-1)
        while harness.cycle <= cycle:
            harness.run(frames=1)
        frames = [when.number for when in moments if not when.is_cycle]
        return max([*frames, harness.frames_begun])

    def _default_length(self) -> int:
        """Runs until the program is in memory and the last input is over."""
        harness, last_input = self._harness, 0
        unloaded = harness.driver.unloaded
        end = FRAMES_TO_BEGIN_LOADING if unloaded else DEFAULT_FRAMES
        while (has_plans := harness.inputs.has_plans) or unloaded and harness.frames < end:
            harness.run(frames=1)
            if has_plans:
                last_input = harness.frames
            if harness.driver.unloaded != unloaded:
                unloaded = harness.driver.unloaded
                end = DEFAULT_FRAMES + (harness.frames if harness.frames > PROMPT_START else 0)
        return max(end, last_input + FRAMES_AFTER_INPUT)

    def _known_dumps(self) -> Iterator[int]:
        for span in self._plan.dumps:
            if not (span.first.is_cycle or span.last.is_cycle):
                yield from range(span.first.number, span.last.number + 1)
        if self._plan.last_frame and not self._plan.dumps:
            yield self._plan.last_frame
