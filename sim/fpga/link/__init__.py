"""The host's side of the link to a board. `hdl/link/protocol.py` is what the two agree on."""
