"""A round as cycles down the order, in which combatants spend or hold a pool of actions."""

from abc import abstractmethod

from msgspec.structs import replace

from rules.combatant import Combatant
from rules.events import Held
from rules.fight import Fight
from rules.moves import Act, Hold, Move
from rules.ruleset import Ruleset
from rules.scene import Scene


def is_opening(fight: Fight) -> bool:
    return fight.round == 1 and fight.cycle == 1


def with_actions(fight: Fight) -> list[Combatant]:
    return [combatant for combatant in fight.combatants if combatant.actions and not combatant.down]


def would_pass(fight: Fight) -> bool:
    """Would a hold by whoever is up be a pass?"""
    return not is_opening(fight) and (not fight.acted or len(with_actions(fight)) == 1)


def would_end_round(fight: Fight) -> bool:
    return would_pass(fight) and all(each.id in fight.passed or each.id in fight.up for each in with_actions(fight))


def cost(move: Move) -> int:
    return move.count if isinstance(move, Act) else 0 if isinstance(move, Hold) else 1


class Cycles(Ruleset):
    @abstractmethod
    def allowance(self, who: Combatant) -> int:
        """Return the actions that a round gives."""

    def refreshed(self, who: Combatant) -> Combatant:
        return replace(who, actions=self.allowance(who), spent=0, waiting=who.orders.hold)

    def open_round(self, scene: Scene) -> None:
        scene.set(combatants=tuple(map(self.refreshed, scene.fight.combatants)), cycle=1)

    def close_round(self, scene: Scene) -> None:
        emptied = tuple(replace(each, actions=0) for each in scene.fight.combatants)
        scene.set(combatants=emptied, cycle=0, acted=False, runner=None, run=0, passed=())

    def find_turn(self, scene: Scene) -> bool:
        fight = scene.fight
        if fight.blow:
            return True
        if not fight.up:
            return self._hand_on(scene, 0)
        who = fight[fight.up[0]]
        if who.actions and not who.down and not (fight.acted and is_opening(fight)):
            return True
        return self._hand_on(scene, _place_after(fight, who))

    def _hand_on(self, scene: Scene, place: int) -> bool:
        """Give the turn to the first with actions from `place` on, going round into a new cycle if need be."""
        fight = scene.fight
        able = with_actions(fight)
        if all(each.id in fight.passed for each in able):
            scene.set(up=())
            return False
        # Someone holding until needed keeps the round open, which is no reason to ask those who passed again.
        spared = fight.passed if fight.passed and any(each.waiting for each in able) else ()
        for each in fight.combatants[place:]:
            if each.actions and not each.down and each.id not in spared:
                scene.begin_turn((each.id,), acted=False)
                return True
        first = next(each for each in able if each.id not in spared)
        scene.begin_turn((first.id,), acted=False, cycle=fight.cycle + 1)
        return True

    def seat(self, scene: Scene, latecomers: list[Combatant]) -> None:
        for who in latecomers:
            scene.change(who, actions=self.allowance(who), waiting=who.orders.hold)

    def unseat(self, scene: Scene, who: Combatant, place: int) -> None:
        fight = scene.fight
        scene.set(passed=tuple(other for other in fight.passed if other != who.id))
        if fight.runner == who.id:
            scene.set(runner=None, run=0)
        if fight.blow and who.id in (fight.blow.attacker, fight.blow.target):
            scene.set(blow=None)
        if who.id in fight.up:
            self._hand_on(scene, place)

    def reseat(self, scene: Scene, *moved: Combatant) -> None:
        """The order itself says who is next, so there is nothing else to keep in step."""

    def set_actions(self, scene: Scene, who: Combatant, actions: int) -> None:
        scene.change(who, actions=actions)
        scene.set(passed=tuple(other for other in scene.fight.passed if other != who.id))

    def spend(self, scene: Scene, who: Combatant, count: int, fatigue: int, run: int) -> Combatant:
        """Take actions on one's own turn, which cancels every pass and ends anyone else's run."""
        scene.set(acted=True, passed=(), runner=who.id, run=run)
        return scene.change(
            who, actions=who.actions - count, spent=who.spent + count, fatigue=who.fatigue + fatigue, waiting=False
        )

    def hold(self, scene: Scene, who: Combatant, waits: bool) -> None:
        fight = scene.fight
        # Holding until needed is no pass, or the round could end without the promised last chance.
        if waits != who.waiting:
            scene.change(who, waiting=waits)
        if not waits and would_pass(fight) and who.id not in fight.passed:
            scene.set(passed=(*fight.passed, who.id))
        if waits:
            scene.set(passed=tuple(other for other in fight.passed if other != who.id))
        if not (waits and who.waiting and fight.cycle > 1):  # said once a round is enough
            scene.tell(Held(who.actions), who)
        self._hand_on(scene, _place_after(fight, who))

    def can_wait(self, fight: Fight, who: Combatant) -> bool:
        """Is there someone else who may still do something worth waiting for?"""
        return any(
            each.id != who.id and each.id not in fight.passed and not each.waiting for each in with_actions(fight)
        )

    def round_for(self, fight: Fight, who: Combatant, move: Move) -> int:
        now = max(fight.round, 1)
        planned = who.plan[-1].round if who.plan else now
        budget = who.actions if planned == now and fight.stage == "fighting" else self.allowance(who)
        budget -= sum(cost(step.move) for step in who.plan if step.round == planned)
        fits = cost(move) <= budget and bool(budget or who.plan)
        return planned if fits else planned + 1

    def position(self, fight: Fight) -> str:
        return "opening cycle" if is_opening(fight) else f"cycle {fight.cycle}"

    def remaining(self, fight: Fight) -> tuple[str, list[str]]:
        return "Actions left", [f"{each.name} ({each.actions})" for each in fight.combatants if not each.down]


def _place_after(fight: Fight, who: Combatant) -> int:
    return [each.id for each in fight.combatants].index(who.id) + 1
