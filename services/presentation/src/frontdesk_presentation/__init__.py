"""Turns typed results into cards for a scene."""
