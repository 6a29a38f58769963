"""The one table of costs: what each departure from plain, tidy play adds to an explanation.

They are rough negative log-likelihoods, and a negative one is evidence in favour. An arm from the wrong seat costs up
to 7: see table.seats.
"""

# Ordinary play that the camera does not see.
TURN_ENDED_ALOUD = 1.5
ALOUD_WHERE_DRAWS_ARE_SEEN = 0.7
FOR_EACH_PRESS = 0.5  # with which its player has lately ended a turn
DRAW_NOT_SEEN = 1.0
FOR_EACH_DRAW = 0.4  # that has lately been seen
DRAWN_ELSEWHERE = 1.0
ROBBED = 1.2
HIDDEN_TAKE = 2.5
TAKEN_AFTER_ALL = 1.1  # there was a sign of a take just before a discard, at a table where draws are not seen
NOT_TAKEN_AFTER_ALL = 2.0  # the same sign, at one where they are
HIDDEN_DISCARD = 1.0
UNREAD_DISCARD = 3.0  # its player's arm was at the pile, as when sun or glare lies on the card
UNKNOWN_CARD_BENEATH = 1.1
RETURNED_UNMOVED = 1.0  # a card that was taken unseen has come back to lie just as it did
MOVED_WHILE_BURIED = 2.0
STILL_PENDING = 1.2  # an action on the pile that waits for Blocks
# An action that goes straight on the pile is a discard until its effect is seen. This is how much it takes to show that
# it was played: if its player last played one that way, has played none, or last played one by the tile.
PLAYED_ON_THE_PILE = {True: 0.3, None: 1.2, False: 2.2}
FOGGED = 0.3
NOT_RESHUFFLED = 1.1
SHUFFLE_NOT_SEEN = 2.0  # at a table where draws are
FOR_EACH_CARD_LEFT = 0.3  # in the draw pile, at a reshuffle
FOR_EACH_CARD_LOST = 0.7  # to a Storm
TAKEN_FROM_A_SEARCH = 0.5

# Things that are done at a table and are no move.
CHANGE_OF_MIND = 3.0
LIFTED_TO_LOOK = 0.3
STRAY_PRESS = 4.5
QUICK_PRESS = 2.0  # one that looks like habit, and was meant
EARLY_PRESS = 2.0  # with more than 7 in hand
STRAY_REACH = 3.5  # to the draw pile, at a table where draws are seen
IDLE_REACH = 2.4  # at one where they are not
SHUFFLING = 1.0  # the arm of the player on turn is at the draw pile, while cards go into it
RETURNING = 2.0  # another player's is
GIVEN_UP = 0.8  # a card that is put on the table, for a Storm
ELSEWHERE = 2.0  # an arm that changes nothing, while no action calls for one
HANDS_MEET = 4.0
PILE_PICKED_UP = 2.5
PILE_REARRANGED = 5.5
PULLED_TO_THE_TOP = 6.5
CARD_SET_ASIDE = 2.2
WIDE_DISCARD = 2.5
PLAY_AFTER_A_WIN = 3.0
DRAW_AFTER_A_WIN = 1.5
ARMS_SAY_NOTHING = 2.6  # of whose move it is, from the start of a game
ARMS_CHANGE = 6.0  # later

# What seldom happens by chance.
WHOLE_COMBO = -3.0
BLOCK_ON_THE_PILE = -2.0  # straight after an action there
AS_ENTERED = -1.0  # the card beneath is of the kind that players entered
PRESSED_WHEN_READY = -1.0
PILE_PUT_BACK = -0.2  # so a search is over

# Mistakes, the players' and the kit's.
UNFINISHED_COMBO = 4.0
BROKEN_RULE = 5.0
WRONG_PLAYER = 7.5  # the kit had lost count of the turns
UNEXPLAINED = 14.0
