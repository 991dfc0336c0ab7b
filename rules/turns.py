"""A round as a list of turns, each of them one action or one attack routine."""

from msgspec.structs import replace

from rules.combatant import Combatant
from rules.events import Noted
from rules.fight import Fight, Slot
from rules.ruleset import Ruleset
from rules.scene import Scene
from rules.settings import ON_OFF, Setting
from rules.words import plural

SIDES = Setting("sides", "one initiative die each, or one for each side", ("individual", "group"))
TOGETHER = Setting("together", "neighbours in the order who share a side act in any order", ON_OFF)


class TurnList(Ruleset):
    """`Combatant.actions` counts the turns that someone has left, the one they are taking included."""

    def turns(self, fight: Fight, who: Combatant, total: int) -> list[Slot]:
        """Return the turns that an initiative total earns."""
        return [Slot(who.id, total)]

    def why_more_turns(self, fight: Fight, turns: list[Slot]) -> str:
        return f"has {len(turns)} turns, at {', '.join(str(turn.count) for turn in turns)}"

    def by_group(self, fight: Fight) -> bool:
        return fight.setting(SIDES) == "group"

    def refreshed(self, who: Combatant) -> Combatant:
        return replace(who, routine=())

    def open_round(self, scene: Scene) -> None:
        self._enqueue(scene, [turn for who in scene.fight.combatants for turn in self.deal(scene, who)])

    def deal(self, scene: Scene, who: Combatant) -> list[Slot]:
        """Return someone's turns for the round, and say so if there is more than one."""
        turns = self._turns_to_come(scene.fight, who)
        if len(turns) > 1 and not who.down:
            scene.tell(Noted(self.why_more_turns(scene.fight, turns)), who)
        return turns

    def _turns_to_come(self, fight: Fight, who: Combatant) -> list[Slot]:
        assert who.initiative is not None
        turns = self.turns(fight, who, who.initiative)
        if fight.slot is None:
            return turns
        now = self._when(fight.slot, fight.find(fight.slot.who) or replace(who, id=0))
        return [turn for turn in turns if self._when(turn, who) > now]

    def _when(self, turn: Slot, who: Combatant) -> tuple[int, ...]:
        return turn.wave, *self.precedence(who, turn.count)

    def _enqueue(self, scene: Scene, turns: list[Slot]) -> None:
        """Make `turns` the rest of the round, and bring everyone's count of turns into step."""
        fight = scene.fight
        by_id = {who.id: who for who in fight.combatants}
        left = {who: int(who in fight.up) for who in by_id}
        for turn in turns:
            left[turn.who] += 1
        scene.set(
            queue=tuple(sorted(turns, key=lambda turn: self._when(turn, by_id[turn.who]))),
            combatants=tuple(replace(who, actions=left[who.id]) for who in fight.combatants),
        )

    def close_round(self, scene: Scene) -> None:
        scene.set(slot=None)

    def find_turn(self, scene: Scene) -> bool:
        for fallen in [scene.fight[who] for who in scene.fight.up if scene.fight[who].down]:
            self.end_turn(scene, fallen)
        if scene.fight.up:
            return True
        fight = scene.fight
        together = fight.setting(TOGETHER) == "on"
        up: list[Combatant] = []
        taken, slot = 0, fight.slot
        for turn in fight.queue:
            who = fight[turn.who]
            if up and not (together and (who.down or _may_join(up, who))):
                break
            if not who.down:
                up.append(who)
                slot = turn
            else:
                scene.change(who, actions=scene.fight[who.id].actions - 1)
            taken += 1
        if not up:
            scene.set(queue=())
            return False
        scene.begin_turn(tuple(who.id for who in up), slot=slot, queue=fight.queue[taken:])
        return True

    def end_turn(self, scene: Scene, who: Combatant) -> None:
        scene.change(who, actions=who.actions - 1, routine=())
        scene.set(up=tuple(other for other in scene.fight.up if other != who.id))

    def seat(self, scene: Scene, latecomers: list[Combatant]) -> None:
        turns = [turn for who in latecomers for turn in self.deal(scene, who)]
        self._enqueue(scene, [*scene.fight.queue, *turns])

    def unseat(self, scene: Scene, who: Combatant, place: int) -> None:
        scene.set(up=tuple(other for other in scene.fight.up if other != who.id), queue=tuple(_others(scene, who)))

    def reseat(self, scene: Scene, who: Combatant) -> None:
        # A new number moves the turns that are left. It neither gives back one that was taken nor takes one away.
        fight = scene.fight
        assert who.initiative is not None
        left = who.actions - (who.id in fight.up)
        moved = self.turns(fight, who, who.initiative)[-left:] if left else []
        self._enqueue(scene, [*_others(scene, who), *moved, *moved[-1:] * (left - len(moved))])

    def set_actions(self, scene: Scene, who: Combatant, actions: int) -> None:
        if not actions and who.id in scene.fight.up:
            self.end_turn(scene, who)
        wanted = actions - (who.id in scene.fight.up)
        kept = [turn for turn in scene.fight.queue if turn.who == who.id][:wanted]
        last_wave = max((turn.wave for turn in scene.fight.queue), default=0)
        added = [Slot(who.id, who.initiative or 0, last_wave + 1)] * (wanted - len(kept))
        self._enqueue(scene, [*_others(scene, who), *kept, *added])

    def columns(self, fight: Fight, who: Combatant) -> list[str]:
        if fight.stage != "fighting" or who.down:
            return []
        return [plural(who.actions, "turn") if who.actions else "done"]

    def position(self, fight: Fight) -> str:
        return f"count {fight.slot.count}" if fight.slot else ""

    def remaining(self, fight: Fight) -> tuple[str, list[str]]:
        standing = {who.id: who.name for who in fight.combatants if not who.down}
        return "Then", [standing[turn.who] for turn in fight.queue if turn.who in standing]


def _others(scene: Scene, who: Combatant) -> list[Slot]:
    return [turn for turn in scene.fight.queue if turn.who != who.id]


def _may_join(up: list[Combatant], who: Combatant) -> bool:
    return who.side == up[0].side and all(other.id != who.id for other in up)
