"""What makes the cards readable by touch. All of it is stuck on a face, so that no back is marked."""
