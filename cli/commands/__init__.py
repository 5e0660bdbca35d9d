"""The commands. Each is a thin call into routing, and a way to print what comes back."""
