"""Decides who answers a turn, and answers emergencies and small talk itself."""
