"""Checks that a hospital system keeps its promises, by writing to it for test patients."""
