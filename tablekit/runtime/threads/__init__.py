"""The threads beside the loop. Each posts values to it, and none touches the kiosk."""
