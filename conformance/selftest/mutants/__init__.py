"""Scores the golden vectors against mechanical mutants of the reference codec."""
