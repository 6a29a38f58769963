"""What each departure from plain, tidy play costs an explanation. They are rough negative log-likelihoods.

An arm from the wrong seat costs up to 7: see table.seats.
"""

# A result is never withdrawn, so a win waits for play to stop if one this near denies it.
WIN_WAITS = 2.8
WIN_IS_POSSIBLE = 4.0  # one that the best explanation lacks is asked about, if one this near has it
FOR_EACH_CARD_LOST = 0.7  # to a Storm

# Ordinary play that the camera does not see.
TURN_ENDED_ALOUD, WHERE_DRAWS_ARE_SEEN = 1.5, 0.7
FOR_EACH_PRESS, MOST_PRESSES = 0.5, 3  # more, for a player who has lately ended turns with the button
DRAW_NOT_SEEN, FOR_EACH_DRAW, MOST_DRAWS = 1.0, 0.4, 6  # the more have lately been seen, the dearer
DRAWN_ELSEWHERE = 1.0
ROBBED = 1.2
NOT_TAKEN_AFTER_ALL = 2.0  # there was a sign of a take just before a discard
HIDDEN_TAKE = 2.5
HIDDEN_DISCARD = 1.0
STILL_PENDING = 1.2  # an action on the pile that waits for Blocks
BLOCK_ON_THE_PILE = -2.0  # it seldom follows an action there by chance
# An action that goes straight on the pile is a discard until its effect is seen. This is how much it takes to show that
# it was played: if its player last played one that way, has played none, or last played one by the tile.
PLAYED_ON_THE_PILE = {True: 0.3, None: 1.2, False: 2.2}
FOGGED = 0.3
NOT_RESHUFFLED = 1.1
PUT_BACK, TAKEN_FROM_A_SEARCH = 0.2, 0.5  # a search is over once the pile is back, and may be if its top goes

# Things that are done at a table and are no move.
CHANGE_OF_MIND = 3.0
STRAY_PRESS = 4.5
QUICK_PRESS = 2.0  # one that looks like habit, and was meant
EARLY_PRESS = 2.0  # with more than 7 in hand
STRAY_REACH, IDLE_REACH = 3.5, 2.4  # at a table where draws are seen, and at one where they are not
SHUFFLING, RETURNING = 1.0, 2.0  # an arm at the draw pile, while cards go into it: the player's on turn, or another's
SHUFFLE_NOT_SEEN = 2.0  # at a table where draws are
FOR_EACH_CARD_LEFT = 0.3  # in the draw pile, at a reshuffle
GIVEN_UP = 0.8  # a card that is put on the table, for a Storm
ELSEWHERE, HANDS_MEET = 2.0, 4.0  # an arm that changes nothing, while no action calls for one
PILE_PICKED_UP = 2.5
PLAY_AFTER_A_WIN, DRAW_AFTER_A_WIN = 3.0, 1.5
CARD_SET_ASIDE = 2.2
WIDE_DISCARD = 2.5
PILE_REARRANGED = 5.5

ARMS_SAY_NOTHING, ARMS_CHANGE = 2.6, 6.0  # at the start of a game, and later

WHOLE_COMBO = -3.0  # cards seldom make one by chance, so it tells for the explanation that counts them all

UNFINISHED_COMBO = 4.0
BROKEN_RULE = 5.0
WRONG_PLAYER = 7.5  # the kit had lost count of the turns
UNEXPLAINED = 14.0
