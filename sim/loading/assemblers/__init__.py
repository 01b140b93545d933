"""What each assembler says about a program, read into one shape: `SymbolFile`."""
