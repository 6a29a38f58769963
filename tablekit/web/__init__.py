"""The pages that the kit serves: for staff, spectators and players."""
