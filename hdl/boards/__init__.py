"""The machines on FPGA boards. Only this package has PLLs and I/O buffers.

A `Wrapper` is a machine with its controls. A `System` paces one by the monitor's clock, and gives
its picture and sound. A `Board` gives a system its clocks and its pins: there is a subclass for
each family of FPGAs, and below those one for each board.
"""
