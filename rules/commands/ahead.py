"""Decisions made ahead of time: standing orders, plans and absences. `autopilot` carries them out."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules import limits, names, play
from rules.combatant import Away, Combatant, PlanStep
from rules.commands import Command
from rules.events import DecidedAhead, WentAway
from rules.moves import Act, Attack, Breathe, Hold, Move, Ref
from rules.refusal import BadTarget, NotAllowed, NotInRuleset, NotNow, OverLimit, Unreadable
from rules.rulesets import rules_of
from rules.scene import Scene
from rules.words import plural, quote, tidy, tidy_name


class SetOrders(Command, frozen=True):
    changes: Mapping[str, Any]  # fields of `Orders`
    who: Ref | None = None

    def run(self, scene: Scene) -> None:
        fight, changes = scene.fight, dict(self.changes)
        if not rules_of(fight).has_orders:
            raise NotInRuleset(
                f"Under {fight.ruleset} nobody dodges or saves actions, so there are no orders. Try /plan."
            )
        if changes.get("against"):
            changes["against"] = tidy_name(changes["against"])
        for who in names.own_several(fight, scene.member, self.who):
            orders = replace(who.orders, **changes)
            scene.change(who, orders=orders, waiting=changes.get("hold", who.waiting))
            scene.tell(DecidedAhead("orders"), who)


class Intent(Struct, frozen=True):
    """A step of a plan, as typed."""

    move: Move
    fallback: str | None = None


class Plan(Command, frozen=True):
    """Add steps to a plan, or with `afresh` replace it."""

    steps: tuple[Intent, ...]
    who: Ref | None = None
    afresh: bool = False

    def run(self, scene: Scene) -> None:
        for who in names.own_several(scene.fight, scene.member, self.who):
            if who.down and self.steps:
                raise NotNow(f"{who.name} is down, and can plan nothing until healed.")
            if self.afresh:
                who = replace(who, plan=())
            if len(who.plan) + len(self.steps) > limits.PLAN_STEPS:
                raise OverLimit(f"A plan can have at most {limits.PLAN_STEPS} steps. See it with /plan show.")
            for intent in self.steps:
                who = replace(who, plan=(*who.plan, _step(scene, who, intent)))
            scene.change(who, plan=who.plan)
            scene.tell(DecidedAhead("plan"), who)


def _step(scene: Scene, who: Combatant, intent: Intent) -> PlanStep:
    fight, ruleset = scene.fight, rules_of(scene.fight)
    move = play.tidy_move(fight, scene.member, intent.move)
    fallback = None if intent.fallback is None else names.find(fight, scene.member, intent.fallback)
    if isinstance(move, Attack) and who.id in (move.target, fallback and fallback.id):
        raise BadTarget(f"{who.name} cannot be their own target. Pick someone else.")
    # Refuse now what could never be legal, by asking as if a later round were just starting.
    ruleset.check(replace(fight, round=fight.round + 2), ruleset.refreshed(who), move)
    return PlanStep(move, fallback.id if fallback else None, ruleset.round_for(fight, who, move))


class DropStep(Command, frozen=True):
    number: int
    who: Ref | None = None

    def run(self, scene: Scene) -> None:
        who = names.own(scene.fight, scene.member, self.who)
        if not 1 <= self.number <= len(who.plan):
            raise Unreadable(f"{who.name}'s plan has {plural(len(who.plan), 'step')}. See it with /plan show.")
        kept, who = who.plan[: self.number - 1] + who.plan[self.number :], replace(who, plan=())
        for step in kept:  # later steps may now fit into an earlier round
            moved = replace(step, round=rules_of(scene.fight).round_for(scene.fight, who, step.move))
            who = replace(who, plan=(*who.plan, moved))
        scene.change(who, plan=who.plan)
        scene.tell(DecidedAhead("plan"), who)


def read_plan(text: str) -> tuple[Intent, ...]:
    """Read a plan written in one line: `act draw; attack Orc 1 or Orc 2; hold`."""
    intents = []
    for part in re.split(r"[;\n]|(?:,|\bthen\b)(?=\s*(?:then\s+)?(?:act|attack|hold|breathe)\b)", text, flags=re.I):
        verb, _, rest = tidy(part).strip(" ,.").partition(" ")
        match verb.lower().lstrip("/"), rest:
            case "", _:
                continue
            case "act", _:
                intents.append(Intent(Act(rest)))
            case "attack", _ if rest:
                target, *fallback = re.split(" or ", rest, maxsplit=1, flags=re.I)
                intents.append(Intent(Attack(target), *fallback))
            case "hold", "":
                intents.append(Intent(Hold()))
            case "breathe", "":
                intents.append(Intent(Breathe()))
            case _:
                raise Unreadable(f"I cannot read the step {quote(part)}. Write: act draw; attack Orc 1 or Orc 2; hold.")
    if not intents:
        raise Unreadable("That plan has no steps. Write: act draw; attack Orc 1 or Orc 2; hold.")
    return tuple(intents)


class GoAway(Command, frozen=True):
    """Stop being asked until a time, or with no time come back. It covers all of the caller's combatants."""

    until: float | None
    stand_in: str = ""
    who: Ref | None = None

    def run(self, scene: Scene) -> None:
        fight, member = scene.fight, scene.member
        mine = [each for each in fight.combatants if self.who is None and each.owner == member.id]
        for who in mine or names.own_several(fight, member, self.who):
            if self.until is not None and who.owner != member.id and not fight.run_by(member):
                raise NotAllowed(f"You have {who.name} on loan. Only their owner or a GM can lend them on.")
            scene.change(who, away=None if self.until is None else Away(self.until, self.stand_in))
            scene.tell(WentAway(self.until, self.stand_in), who)
