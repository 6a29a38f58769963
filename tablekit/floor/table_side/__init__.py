"""A kit's side of a café with many tables: what it reports, and what it takes from the floor."""
