"""`tablekit doctor`."""
