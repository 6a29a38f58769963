"""From pixels to a steady table."""
