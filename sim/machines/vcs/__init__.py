"""The 2600 from outside: its cartridges, its controls and its frames."""
