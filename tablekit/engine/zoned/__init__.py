"""Makes a whole game from its rules, its zones and what its moves look like. Plug-ins are built on it."""
