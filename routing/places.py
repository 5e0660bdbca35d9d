"""Where the tool keeps what it can rebuild."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("CLASSIFY_ROUTE_CACHE") or user_cache_path("classify-route"))
