"""The settings of the table itself."""

from tablekit.core.message import msg
from tablekit.core.option import Option, switch

VOLUME = Option("volume", msg("Volume"), 70, (20, 40, 70, 100), limits=(0, 100))
QUIET = switch("quiet", msg("Quiet mode"), False)
CALM = switch("reduced_motion", msg("Less motion"), False)

TABLE_OPTIONS = (VOLUME, QUIET, CALM)
