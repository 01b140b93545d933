"""Traces: from a view's rows to the changes of its variables, and from those to VCD or FST."""
