"""The stated ways in which everyone fights during a playtest."""

from typing import NamedTuple

from rules import play
from rules.attack_odds import hit_chances
from rules.attack_rolls import AttackRolls
from rules.combatant import Combatant
from rules.cycles import Cycles, would_end_round
from rules.dice import Dice
from rules.fight import Fight
from rules.moves import Act, Attack, Breathe, Dodge, Hold, Move, Take
from rules.refusal import Unreadable
from rules.ruleset import Ruleset
from rules.rulesets import rules_of
from rules.settings import spelling
from rules.words import listed, quote


class Tactic(NamedTuple):
    name: str
    about: str
    pushes: bool = False
    guards: bool = False
    focuses: bool = False
    uses_styles: bool = False

    def matters_under(self, ruleset: Ruleset) -> bool:
        """Does the ruleset have what sets this tactic apart from the first?"""
        if isinstance(ruleset, Cycles):
            return not (self.focuses or self.uses_styles)
        return not (self.pushes or self.guards)


TACTICS = {
    tactic.name: tactic
    for tactic in (
        Tactic("careful", "Attack a random foe, never pay fatigue, and dodge only with spare actions"),
        Tactic("push", "Attack a random foe with every action, and pay whatever fatigue it costs", pushes=True),
        Tactic("guard", "Attack a random foe, never pay fatigue, and dodge every blow that you can", guards=True),
        Tactic("focus", "Attack the foe with the fewest hit points left", focuses=True),
        Tactic("styles", "Attack a random foe, in the allowed style that should hit most often", uses_styles=True),
    )
}


def find_tactic(text: str) -> Tactic:
    for tactic in TACTICS.values():
        if spelling(tactic.name) == spelling(text):
            return tactic
    raise Unreadable(f"There is no tactic called {quote(text)}. Choose {listed(TACTICS, 'or')}.")


def choose(tactic: Tactic, fight: Fight, who: Combatant, dice: Dice) -> Move:
    """Return the move of an awaited combatant who has a foe left."""
    ruleset = rules_of(fight)
    if fight.blow:
        return Dodge() if _dodges(tactic, ruleset, fight, who) else Take()
    if not tactic.pushes and ruleset.price(fight, who, Act()):
        # Holding is free, and another's action ends a run. A breath is for when nobody is left to wait for.
        worth_a_breath = who.actions > 1 and would_end_round(fight) and play.is_legal(fight, who, Breathe())
        return Breathe() if worth_a_breath else Hold()
    foes = play.targets(fight, who)
    if tactic.focuses and (mortal := [foe for foe in foes if foe.hp is not None]):
        fewest = min(foe.hp or 0 for foe in mortal)
        foes = [foe for foe in mortal if foe.hp == fewest]
    target = foes[dice(len(foes)) - 1]
    style = ""
    if tactic.uses_styles and isinstance(ruleset, AttackRolls) and not who.routine:
        chances = hit_chances(ruleset, fight, who, target)
        style = max(chances, key=lambda name: sum(chances[name]))
    return Attack(target.id, style=style, push=tactic.pushes)


def _dodges(tactic: Tactic, ruleset: Ruleset, fight: Fight, who: Combatant) -> bool:
    if tactic.pushes or ruleset.price(fight, who, Dodge()):
        return False
    # An action is spare if it is in reserve, or if spending all that are left in one go would cost fatigue.
    return tactic.guards or bool(who.reserve or ruleset.price(fight, who, Act(count=who.actions)))
