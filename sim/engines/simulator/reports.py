"""`Print`, `Assert`, `Assume` and `Cover`. A delta cycle flags them, and Python has their say."""

from collections.abc import Iterator, Sequence

from ..native.graph import WORD
from ..private import Cell, pyeval, pyrtl, source_of
from .state import State, Word

_FAILURES = {"assert": "Assertion violated", "assume": "Assumption violated"}


class Report:
    """Attributes:
    fires_on: The value of a property's test at which it speaks, or None for a `Print`.
    flag: Set when it has something to say.
    arguments: The nets of each value in its message, and the words in which they are kept.
    """

    def __init__(self, cell: Cell, state: State) -> None:
        self._cell, self._words = cell, state.words
        self._kind: str = getattr(cell, "kind", "print")
        self._chunks = cell.format.chunks if cell.format else ()
        self.fires_on = None if self._kind == "print" else int(self._kind == "cover")
        self.is_silent = self._kind == "cover" and cell.format is None
        (self.flag,) = state.scratch(cell, 1)
        self.arguments: list[tuple[Sequence[int], list[Word]]] = [
            (chunk.value, state.scratch((cell, number), len(chunk.value)))
            for number, chunk in enumerate(self._chunks)
            if not isinstance(chunk, str)
        ]

    def speak(self) -> None:
        message = "".join(self._pieces())
        if self._kind == "print":
            print(message, end="")
        elif self._kind == "cover":
            print(f"Coverage hit at {source_of(self._cell)}:", message)
        else:
            failure = _FAILURES[self._kind] + ("" if self._cell.format is None else f": {message}")
            pyrtl.pin_blame(self._cell.src_loc, AssertionError(failure))

    def _pieces(self) -> Iterator[str]:
        arguments = iter(self.arguments)
        for chunk in self._chunks:
            if isinstance(chunk, str):
                yield chunk
                continue
            nets, words = next(arguments)
            value = sum(self._words[word.index] << WORD * n for n, word in enumerate(words))
            if chunk.signed:
                value -= value >> len(nets) - 1 << len(nets)
            if chunk.format_desc.endswith("s"):
                yield format(pyeval.value_to_string(value), chunk.format_desc[:-1])
            else:
                yield format(value, chunk.format_desc)
