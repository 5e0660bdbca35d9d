"""The file formats, as pydantic models. The JSON Schemas beside them are generated."""
