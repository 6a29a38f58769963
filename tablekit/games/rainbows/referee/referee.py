from tablekit.decks.rainbows.specs import KIND, name_of
from tablekit.engine.match import Match
from tablekit.engine.referee import Context
from tablekit.games.rainbows.referee import menus, questions
from tablekit.games.rainbows.referee.table_referee import TableReferee
from tablekit.games.rainbows.rules.state import State
from tablekit.games.rainbows.ui.facts import Facts
from tablekit.ui.buttons import Button, Press
from tablekit.ui.menu import Choice, Menu


class RainbowsReferee(TableReferee):
    """Referees Chasing Rainbows and Rainbow Race: the table, with the questions and menus around it."""

    def __init__(self, match: Match[State], context: Context) -> None:
        super().__init__(match, context)
        self._entering: State | None = None  # the entry menu is open for as long as this is the state

    def press(self, press: Press, now_s: float) -> None:
        was_entering, self._entering = self._entering is self.state, None
        if press.button is Button.HOURGLASS and self._offers_entry:
            self._entering = self.state
        elif not was_entering:
            super().press(press, now_s)

    def question(self) -> Menu | None:
        return questions.question(self) or (self.entry_menu() if self._entering is self.state else None)

    def entry_menu(self) -> Menu:
        return menus.entry_menu(self)

    def corrections(self) -> list[Choice]:
        return menus.corrections(self)

    def facts(self) -> Facts:
        state, steps, explanation = self.state, self.match.steps, self.decision.explanation
        begun = (
            each for each in explanation.unmatched if each.turn == state.turn and not each.is_gone and not each.mistake
        )
        lying = {name_of(card.spec.id) for card in self.scene.cards}
        return Facts(
            state,
            last_move=steps[-1].move if steps else None,
            age_s=self.now_s - steps[-1].at_s if steps and not self.context.calm else None,
            begun=() if state.is_over else tuple(KIND[each.card] for each in begun),
            has_played_cards_out=any(card in lying for card in state.played),
            is_blind=self.scene.is_blind,
            has_pile=self.clues.pile.is_found,
            must_clear=self.must_clear,
            offers_entry=self._offers_entry,
            trouble=self.trouble,
            names=self.context.evening.party.names,
        )

    @property
    def _offers_entry(self) -> bool:
        return self.scene.is_blind and not self.state.is_over and not self.state.is_closing
