"""What a game is made of: moves, a match, events, and the referee that every game builds on."""
