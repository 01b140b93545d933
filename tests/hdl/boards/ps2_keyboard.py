"""What a PS/2 keyboard does with its two lines."""


def frame(byte):
    return [0, *(byte >> n & 1 for n in range(8)), 1 - byte.bit_count() % 2, 1]


def clocked(bits):
    """Clock and data, four times a bit. The data changes while the clock is high."""
    return [(clk, bit) for bit in bits for clk in (1, 0, 0, 1)] + [(1, 1)] * 4


def levels(codes):
    return [level for byte in codes for level in clocked(frame(byte))]
