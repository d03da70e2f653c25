"""The dialogue, one use case a file. Nothing here does I/O or reads a clock."""
