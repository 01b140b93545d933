"""Many programs at once: recording the frames of each, and later telling which have changed."""
