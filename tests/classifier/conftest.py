import os
from pathlib import Path

import pytest

from classify_route.routing.classifier.head import load_head
from classify_route.routing.classifier.model import prepare
from classify_route.routing.errors import ModelUnavailable

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"


@pytest.fixture(scope="session")
def encoder():
    try:
        encoder = prepare(None, offline=False, announce=print)
        encoder.load()
    except ModelUnavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return encoder


@pytest.fixture(scope="session")
def head(encoder):
    return load_head(None, encoder)


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the shared corpus is absent")
    return CORPUS
