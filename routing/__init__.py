"""Decide the form of digitized works and route them."""
