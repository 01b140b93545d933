"""`Simulator` beside `amaranth.sim`: on a design of ours, and on whole suites of tests."""
