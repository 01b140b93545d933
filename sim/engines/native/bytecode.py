"""Guarded writes as code for `interpreter.c`: an array of words.

The nodes come first. Each is a stamp and a value, which spare working it out twice, then its
operation, its mask and its arguments. A node is named by its place in the array. The instructions
follow: guards, which jump over what they guard, and stores.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from .graph import MAX_TEST_WIDTH, WORD, Node, Op, ones
from .writes import Target, Write, logic_of

END, GUARD, STORE = 0, 1, 2
SET_WORDS = (1 << MAX_TEST_WIDTH) // WORD
STORE_WORDS = 8

_FOREVER = ones(WORD)  # The stamp of a constant.
_ZERO = 1  # The place of a node. None is at 0, which ends a list.


class Bytecode:
    """Args:
        index_of: Gives the place in the state of a register, or of a memory's first word.

    Attributes:
        places: Where each node is.
        start: Where the instructions are.
    """

    def __init__(self, writes: Sequence[Write], index_of: Callable[[Target], int]) -> None:
        self.index_of = index_of
        self.targets = list(dict.fromkeys(write.target for write in writes))
        self.words = array("Q", [END, _FOREVER, 0])
        self.places: dict[Node, int] = {}
        for node in logic_of(writes):
            self.places[node] = len(self.words)
            if node.is_const:
                self.words.extend((_FOREVER, node.mask))
            else:
                self.words.extend((0, 0, node.op.value, node.mask, *self._arguments(node)))
        self.start = len(self.words)
        self._instructions(writes, 0)
        self.words.append(END)

    def _arguments(self, node: Node) -> list[int]:
        args = [self.places[arg] for arg in node.args]
        match node.op:
            case Op.READ | Op.LOAD:
                return [*args, self.index_of(node.param)]
            case Op.BITS:
                return [*args, node.param[0]]
            case Op.JOIN:
                return [
                    *(word for pair in zip(args, node.param, strict=True) for word in pair),
                    END,
                ]
            case Op.SELECT:
                arms = zip(args[1:], node.param, strict=True)
                return [args[0], *(word for arm, values in arms for word in (arm, *_set(values)))]
        return args

    def _instructions(self, writes: Sequence[Write], depth: int) -> None:
        """The writes share the first `depth` conditions of their guards, which have been tested."""
        for conditions, group in groupby(writes, lambda write: write.guard[depth : depth + 1]):
            if not conditions:
                for write in group:
                    self._store(write)
                continue
            (test, values), at = conditions[0], len(self.words)
            self.words.extend((GUARD, self.places[test], 0, *_set(values)))
            self._instructions(list(group), depth + 1)
            self.words[at + 2] = len(self.words) - at

    def _store(self, write: Write) -> None:
        address = _ZERO if write.address is None else self.places[write.address]
        store = [STORE, self.index_of(write.target), address, self.places[write.value], write.mask]
        self.words.extend(store + [0] * (STORE_WORDS - len(store)))


def _set(values: int) -> Iterator[int]:
    return (values >> WORD * number & _FOREVER for number in range(SET_WORDS))
