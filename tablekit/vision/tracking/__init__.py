"""Follows the table from frame to frame."""
