"""A kit that referees card games at a real table.

The public interface is the `tablekit` command, `__version__` and `tablekit.api`. Every other module is private.
"""

__version__ = "0.3.0"
