"""The testbench API: `boot`, and the `Machine` and `Frame` that it leads to."""
