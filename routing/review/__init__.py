"""People answer what is held: decisions, questions, answer sheets, spot checks and new rules."""
