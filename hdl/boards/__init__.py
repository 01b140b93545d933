"""The machines on FPGA boards. Only this package has PLLs and I/O buffers.

A `Wrapper` is a machine with its controls and its sound. A `System` paces one by the monitor's
clock and shows its picture. A `Board` gives a system its clocks and its pins.
"""
