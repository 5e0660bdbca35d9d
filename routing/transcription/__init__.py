"""A recording becomes a transcript, with Whisper on this machine."""
