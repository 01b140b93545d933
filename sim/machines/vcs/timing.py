"""The shape of a 2600's frame."""

HBLANK_CLOCKS = 68

LONGEST_FRAME = 512
"""The lines after which a frame ends without a VSYNC. Real games go up to about 345."""
