"""Every delay between the cards and the moves, in seconds on the frames' own clock. No game has others for arms."""

# A card is let go of once no arm has touched it for this long. Arms are looked for five times a second.
LET_GO_S = 0.15
# Beside a face that has just come down, they are looked for in every frame of a fast camera. Then this many will do.
LET_GO_LOOKS = 3
# A card that lies this long under someone's fingers is down all the same.
RESTED_S = 2.5
# How long the camera may take to read a card that has come into plain view.
READING_S = 0.5
# A card that is put down this soon after another went was probably that card, turned over.
TURNING_S = 1.5
# Players hold a card up for this long in ordinary play. After it, the card is missing.
HELD_UP_S = 12.0
# No table shuffles, deals and lays a card in less than this.
REDEAL_S = 4.0
# A press waits this long, at most, for an arm that was already at work.
PRESS_WAIT_S = 3.0
# A button pressed this soon after play has ended the turn, or the game, is habit.
HABIT_S = 3.0
# How long a mistake must lie on the table before it is told: as a rule, and if it may be a look or a slip.
MISTAKE_S = 0.7
SLIP_S = 2.0
# How long a tile may be out of view with arms about, since a sleeve may hide it.
UNDER_A_SLEEVE_S = 8.0
# How long the camera may be unable to see before the kit says what is in the way.
UNSEEN_S = 5.0
# The least and the most quiet that means play has stopped. A table that pauses for longer gets longer.
STOPPED_S = (2.0, 8.0)
# How long the screen keeps a warning or a correction that nothing on the table will end.
NOTICE_S = 8.0
