"""Decide the form of digitized works and route them. These four names are the public API."""

from classify_route.routing.api import route
from classify_route.routing.errors import InputError
from classify_route.routing.options import Options
from classify_route.routing.rows import Row

__all__ = ["InputError", "Options", "Row", "route"]
