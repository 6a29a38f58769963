"""The kit's own games. Each is one folder, and one entry point in pyproject.toml."""
