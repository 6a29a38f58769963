"""The files that users keep: settings, history, topic packs and presses."""
