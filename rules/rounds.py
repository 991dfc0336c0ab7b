"""From one round to the next: initiative, and making sure that somebody is up."""

from msgspec.structs import replace

from rules.combatant import Combatant
from rules.dice import Roll
from rules.events import LastSide, Paused, RolledInitiative, RoundBegan
from rules.rulesets import rules_of
from rules.scene import Scene
from rules.settings import ROLLS
from rules.words import fold


def roll_initiative(scene: Scene, who: Combatant, typed: int | None = None) -> None:
    """Roll for a combatant, or under group initiative for their side. `typed` is the total of real dice."""
    fight = scene.fight
    ruleset = rules_of(fight)
    dice = ruleset.initiative_dice(fight, who)
    grouped = bool(dice) and ruleset.by_group(fight)
    if typed is not None:
        roll = Roll(typed, f"{typed} (typed in)")
    elif grouped and who.side in fight.side_dice:
        roll = Roll(fight.side_dice[who.side], f"{fight.side_dice[who.side]} (side's roll)")
    else:
        roll = scene.roll(dice) if dice else Roll(0, "")
    sharing = [who]
    if grouped:
        scene.set(side_dice={**fight.side_dice, who.side: roll.total})
        sharing = [e for e in fight.combatants if e.side == who.side and (e.initiative is None or typed is not None)]
    for each in sharing:
        total, bonus = ruleset.initiative_total(fight, each, roll.total), ruleset.full_bonus(fight, each)
        scene.change(each, initiative=total, tiebreak=ruleset.tiebreak(fight, each))
        shown = f"{roll.shown} {'+' if bonus > 0 else '−'} {abs(bonus)}" if roll.shown and bonus else roll.shown
        scene.tell(RolledInitiative(Roll(total, shown), grouped), each)


def sort_order(scene: Scene) -> None:
    ruleset = rules_of(scene.fight)

    def place(who: Combatant) -> tuple[int, ...]:
        return (1, who.id) if who.initiative is None else (0, *ruleset.precedence(who, who.initiative))

    scene.set(combatants=tuple(sorted(scene.fight.combatants, key=place)))


def roll_for(scene: Scene, combatants: list[Combatant]) -> None:
    for who in combatants:
        if scene.fight[who.id].initiative is None:  # their side may just have rolled
            roll_initiative(scene, who)
    sort_order(scene)


def open_round(scene: Scene) -> None:
    """Roll for whoever has not, and start the round's play."""
    if unrolled := scene.fight.unrolled:
        roll_for(scene, unrolled)
    _enter(scene, "fighting")
    rules_of(scene.fight).open_round(scene)


def _enter(scene: Scene, stage: str) -> None:
    scene.set(**{"paused_in" if scene.fight.paused_in else "phase": stage})


def _next_round(scene: Scene) -> None:
    ruleset = rules_of(scene.fight)
    scene.why = ""
    ruleset.close_round(scene)
    fight = scene.fight
    # An effect that waits for the turn of someone who will not have one ends with the round.
    able = {None, *(who.id for who in fight.combatants if not who.down)}
    for who in fight.combatants:
        if who.effects:
            over = [e for e in who.effects if e.until not in able or (e.last_round or fight.round + 1) <= fight.round]
            scene.end_effects(who, over)
    scene.set(round=fight.round + 1, settings=fight.next_settings, heard=False)
    scene.tell(RoundBegan(scene.fight.round))
    if not fight.heard and fight.phase != "paused":
        scene.set(phase="paused", paused_in="fighting")
        scene.tell(Paused("silence"))
    if ruleset.rolls_this_round(scene.fight):
        scene.set(combatants=tuple(replace(who, initiative=None) for who in scene.fight.combatants), side_dice={})
        if scene.fight.setting(ROLLS) == "players":
            _enter(scene, "rolling")
            return
    open_round(scene)


def settle(scene: Scene) -> None:
    """Move the fight on from any change, until it waits for someone or nobody can act."""
    ruleset = rules_of(scene.fight)
    while True:
        fight = scene.fight
        stage = fight.stage
        over = stage == "fighting" and not ruleset.find_turn(scene)
        if scene.losses:
            _announce_last_side(scene)
        if over and not all(who.down for who in scene.fight.combatants):
            _next_round(scene)
        elif stage == "rolling" and not any(ruleset.initiative_dice(fight, who) for who in fight.asked_to_roll):
            open_round(scene)
        else:
            return


def _announce_last_side(scene: Scene) -> None:
    # Only those in plain sight count: silence would give an ambush away.
    standing = {fold(who.side): who.side for who in scene.fight.combatants if not (who.down or who.hidden)}
    beaten = {fold(side) for side in scene.losses} - standing.keys()
    if beaten and len(standing) == 1 and scene.fight.stage != "joining":
        scene.tell(LastSide(*standing.values()))
    scene.losses.clear()
