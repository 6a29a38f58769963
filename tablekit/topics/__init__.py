"""Topic lists as people keep them, and the packs that the kit stores."""
