"""The command line, the review page and the report. No routing logic lives here."""
