"""An item becomes facts: its format, pages, text layer and tracks."""
