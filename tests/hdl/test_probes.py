"""A chip in someone's design pays nothing for the debugger."""

import pytest
from amaranth.hdl import Fragment

from colorclock.hdl.antic import Antic
from colorclock.hdl.gtia import Gtia


def parts(chip):
    return {name for _, name, _ in Fragment.get(chip, None).subfragments}


@pytest.mark.parametrize("chip", [Antic, Gtia])
def test_the_probes_are_built_only_when_asked_for(chip):
    assert parts(chip(probes=True)) - parts(chip()) == {"probe"}
