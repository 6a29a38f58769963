"""`tablekit print`."""
