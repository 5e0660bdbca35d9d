"""The prompts that stage 4 assembles: a base prompt and one overlay for each modality."""
