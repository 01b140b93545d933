"""A VCD or FST file, as read by wellen. Times are in femtoseconds."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pywellen

from colorclock.sim import files
from colorclock.sim.engines.trace.format import CLOCK_NAME
from colorclock.sim.errors import InputError

MAX_BYTES = 4 << 30
SUFFIXES = (".vcd", ".fst")
_BATCH = 4096

Value = int | float | str | None
Change = tuple[int, Value]


class Waveform:
    """Signals are named without the top scope, which is the design's name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path} is no file; give a .vcd or .fst trace")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {files.size(MAX_BYTES)}; trace less")
        with self._reading():
            waves = pywellen.Waveform(str(path), multi_threaded=False)
            scale = waves.timescale
            self._unit: int = scale.factor * 10 ** (15 + scale.unit.to_exponent()) if scale else 1
            variables = {each.full_name: each for each in waves.all_vars()}
            if len({name.partition(".")[0] for name in variables}) == 1:
                variables = {name.split(".", 1)[-1]: each for name, each in variables.items()}
            self._signals = {name: each.signal for name, each in variables.items()}
            self.codes = {name: str(each.signal_id) for name, each in variables.items()}
        if not any(map(len, self._signals.values())):
            raise InputError(f"{path} has no values; give a trace of one clock or more")

    @cached_property
    def span(self) -> tuple[int, int]:
        """The times of its first change and its last."""
        ends = [
            (each[0][0], each[len(each) - 1][0]) for each in self._signals.values() if len(each)
        ]
        return min(end[0] for end in ends) * self._unit, max(end[1] for end in ends) * self._unit

    @cached_property
    def period(self) -> int | None:
        """Of its clock, if it has one."""
        rises = [time for time, level in self._signals.get(CLOCK_NAME, [])[:6] if level == 1]
        return (rises[1] - rises[0]) * self._unit if len(rises) > 1 else None

    def moment(self, time: int) -> str:
        picoseconds = f"{time // 1000 if time % 1000 == 0 else time / 1000} ps"
        return f"clock {time // self.period} ({picoseconds})" if self.period else picoseconds

    def value(self, name: str, time: int) -> Value:
        value: Value = self._signals[name].value_at(time // self._unit)
        return value

    def changes(self, name: str, start: int, end: int) -> Iterator[Change]:
        """The value at `start`, and then each new one up to and at `end`."""
        signal, last = self._signals[name], self.value(name, start)
        yield start, last
        first = bisect_right(range(len(signal)), start // self._unit, key=lambda n: signal[n][0])
        for index in range(first, len(signal), _BATCH):
            for ticks, value in signal[index : index + _BATCH]:
                if (time := ticks * self._unit) > end:
                    return
                if value != last:
                    yield time, (last := value)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # some damage makes the library panic, which is no Exception
            cause = " ".join(str(error).split())[:100]
            raise InputError(f"cannot read {self.path} ({cause}); give a whole trace") from None


def spelt(value: Value) -> str:
    if isinstance(value, int):
        return f"${value:02X}" if value > 1 else str(value)
    return "nothing" if value is None else str(value).replace("\\040", " ")
