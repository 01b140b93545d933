"""Saved states that share what they have in common.

Most of a machine's state is ROM and idle RAM, so a snapshot need hold only the pages that changed.
"""

import pickle
from itertools import zip_longest

_PAGE = 4096

Pages = tuple[bytes, ...]


class Pager:
    def __init__(self) -> None:
        self._last: Pages = ()

    def pack(self, state: object) -> Pages:
        """Those pages that equal the last state's are the same objects."""
        flat = pickle.dumps(state)
        pages = (flat[start : start + _PAGE] for start in range(0, len(flat), _PAGE))
        pairs = zip_longest(pages, self._last, fillvalue=b"")
        self._last = tuple(old if old == new else new for new, old in pairs if new)
        return self._last

    def unpack(self, pages: Pages) -> object:
        self._last = pages
        return pickle.loads(b"".join(pages))
