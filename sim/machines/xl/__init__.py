"""The 800XL from outside: its files, its disk drives, its controls and its frames."""
