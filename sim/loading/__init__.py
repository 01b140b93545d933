"""From the names that users give to bytes and symbols, before any machine has seen them."""
