"""Moves that nobody types: plans, standing orders, and what is done for the absent. None pays unagreed fatigue."""

from msgspec.structs import replace

from rules import limits, play, rounds
from rules.combatant import Combatant
from rules.events import Paused, PlanStopped, Why
from rules.fight import Fight
from rules.moves import Attack, Hold, Move, Take
from rules.refusal import BadTarget, NeedsPush, Refusal
from rules.rulesets import rules_of
from rules.scene import Scene


def run(scene: Scene) -> None:
    """Make every move that is already decided, until the fight needs a person."""
    for _ in range(limits.CHAIN):
        _stop_overtaken_plans(scene)
        if not any(_move_for(scene, who.id) for who in scene.fight.awaited):
            return
        if len(scene.events) > limits.CHAIN_EVENTS:  # one move can be forty attack rolls
            break
    if scene.fight.awaited:
        scene.set(phase="paused", paused_in=scene.fight.phase)
        scene.tell(Paused("chain"))


def stand_in_for(scene: Scene, who: Combatant, why: Why) -> None:
    """Do the least that lets the fight go on: roll, take the blow, or hold."""
    scene.why = why
    if scene.fight.phase == "rolling":
        rounds.roll_for(scene, [who])
        rounds.settle(scene)
    else:
        play.make(scene, who, Take() if scene.fight.blow else Hold())
    scene.why = ""


def end_absences(fight: Fight, now: float) -> Fight:
    """Return the fight without the absences and loans whose date has come."""
    if over := [who.id for who in fight.combatants if who.away and who.away.until <= now]:
        return replace(fight, combatants=tuple(replace(c, away=None) if c.id in over else c for c in fight.combatants))
    return fight


def _move_for(scene: Scene, who_id: int) -> bool:
    """Make one decided move for an awaited combatant, and return whether there was one."""
    fight = scene.fight
    who = fight[who_id]
    if fight.phase == "fighting":
        if who.plan and not fight.blow and who.plan[0].round in (0, fight.round) and _follow_plan(scene, who):
            return True
        if order := rules_of(fight).standing_move(scene, who):
            _make(scene, who, order, "orders")
            return True
    if who.away and not who.away.stand_in:
        stand_in_for(scene, scene.fight[who_id], "away")
        return True
    return False


def _make(scene: Scene, who: Combatant, move: Move, why: Why) -> None:
    scene.why = why
    try:
        play.make(scene, scene.fight[who.id], move)
    finally:
        scene.why = ""


def _follow_plan(scene: Scene, who: Combatant) -> bool:
    step = who.plan[0]
    move, rest = step.move, who.plan[1:]
    if isinstance(move, Attack) and step.fallback is not None:
        fallback = replace(move, target=step.fallback)
        if _stands(scene.fight, int(move.target)):
            # Rolls left over when the target falls go to the fallback too.
            rest = (replace(step, move=replace(fallback, style=""), fallback=None), *rest)
        else:
            move = fallback
    # The reasons are said in the channel, so they give away nothing of the plan.
    try:
        play.check(scene.fight, scene.member, who, move)
        if isinstance(move, Attack) and not _stands(scene.fight, int(move.target)):
            raise BadTarget
        scene.set(heard=True)
        scene.change(who, plan=rest)
        _make(scene, who, move, "plan")
    except NeedsPush as refusal:
        return _stop(scene, who, f"the next step would now cost {refusal.price} fatigue")
    except BadTarget:
        return _stop(scene, who, "its target has fallen or gone")
    except Refusal:
        return _stop(scene, who, "the next step is no longer possible")
    if len(rest) == len(who.plan) and not scene.fight[who.id].routine:
        scene.change(who, plan=rest[1:])
    return True


def _stands(fight: Fight, who: int) -> bool:
    return (target := fight.find(who)) is not None and not (target.down or target.hidden)


def _stop_overtaken_plans(scene: Scene) -> None:
    fight = scene.fight
    for who in fight.combatants:
        if not who.plan or fight.stage == "joining":
            continue
        planned = who.plan[0].round
        if who.down:
            _stop(scene, who, "they are down")
        elif planned and (planned < fight.round or (planned == fight.round and _spent(fight, who))):
            if any(step.round == planned and not isinstance(step.move, Hold) for step in who.plan):
                _stop(scene, who, "the round ended first" if planned < fight.round else "a dodge used the action")
            else:  # only holds were left, and there is nothing to hold
                scene.change(who, plan=tuple(step for step in who.plan if step.round != planned))


def _spent(fight: Fight, who: Combatant) -> bool:
    return fight.stage == "fighting" and not who.actions


def _stop(scene: Scene, who: Combatant, reason: str) -> bool:
    scene.change(who, plan=())
    scene.tell(PlanStopped(scene.fight.player_of(who), reason), who)
    return False
