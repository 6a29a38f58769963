"""The plain values that every other layer shares. No I/O and no clock."""
