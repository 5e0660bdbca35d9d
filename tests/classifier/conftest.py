import pytest

from classify_route.routing.classifier.head import load_head


@pytest.fixture(scope="session")
def head(encoder):
    return load_head(None, encoder)


@pytest.fixture(scope="session")
def corpus(shared):
    return shared / "corpus"
