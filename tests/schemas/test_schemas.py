import pytest

from classify_route.schemas.generate import MODELS, schema_file, schema_text


@pytest.mark.parametrize("name", MODELS)
def test_each_json_schema_equals_its_model(name):
    assert schema_file(name).read_text() == schema_text(name), "run `make schemas`"
