"""The way in to the rules: a fight, a command and dice give the next fight and what happened, or a refusal."""

from typing import NamedTuple

from rules import autopilot, play, rounds
from rules.commands import Command
from rules.dice import Dice
from rules.events import AnyEvent
from rules.fight import CLOCK, Fight, Member
from rules.refusal import NotAllowed
from rules.scene import Scene


class Outcome(NamedTuple):
    fight: Fight
    events: list[AnyEvent]
    rolled: bool = False


def require_gm(fight: Fight, member: Member) -> None:
    if not fight.run_by(member):
        raise NotAllowed(
            "Only a GM can do that. If the GM is gone, whoever can manage this channel can take over with /gm give."
        )


def decide(fight: Fight, member: Member, command: Command, dice: Dice, now: float = 0) -> Outcome:
    """Carry out a command, and then whatever plans and orders follow from it."""
    if command.gm_only:
        require_gm(fight, member)
    if fight.phase == "ended" and not command.after_the_end:
        raise play.wrong_phase(fight)
    scene = Scene(autopilot.end_absences(fight, now), member, dice, now)
    if member is not CLOCK and not fight.heard:
        scene.set(heard=True)
    command.run(scene)
    rounds.settle(scene)
    autopilot.run(scene)
    return Outcome(scene.fight, scene.events, scene.rolled)
