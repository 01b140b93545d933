"""The word that the fixture hands to the host on every clock: what the television and the
speaker get, and why the engine stopped."""

# Bits 0 to 15 are the picture, laid out by each machine.
SOUND_SHIFT = 16
SOUND_BITS = 12
RIGHT_CHANNEL = 1 << 11
"""In the sound: this level is the right channel's. In stereo, every second one is."""

JAMMED = 1 << 28
"""With `FRAME_END`: the CPU has jammed."""
UNSYNCED = 1 << 29
"""The program has given no vertical sync for too long."""
EVENT = 1 << 30
"""The event that the host waits for is in this clock."""
FRAME_END = 1 << 31
"""This is the last clock of a frame."""
