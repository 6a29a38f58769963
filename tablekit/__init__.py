"""A kit that referees card games at a real table.

The public interface is the `tablekit` command and `__version__`. Every module in this package is private.
"""

__version__ = "0.1.0"
