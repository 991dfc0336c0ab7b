"""The one way in which a blow is rolled and hit points change, whatever the ruleset."""

from typing import NamedTuple

from rules import limits
from rules.combatant import Combatant, health_word
from rules.dice import Roll, with_bonus
from rules.events import HitPoints, Swung
from rules.scene import Scene


class Aim(NamedTuple):
    """An attack roll, and what it has to reach."""

    need: int
    sides: int = 20
    bonus: int = 0
    divisor: int = 1
    under: bool = False  # hits at or under `need`, not at or over it
    naturals: bool = False

    @property
    def dice(self) -> str:
        dice = with_bonus(f"1d{self.sides}", self.bonus)
        return f"({dice})/{self.divisor}" if self.divisor > 1 else dice

    def hits(self, total: int, natural: int | None) -> bool:
        if self.naturals and natural in (1, 20):
            return natural == 20
        return total <= self.need if self.under else total >= self.need


def swing(scene: Scene, attacker: Combatant, dice: str, aim: Aim | None) -> Roll | None:
    """Roll to hit, and return the roll unless it missed. With nothing to aim at, it cannot miss."""
    roll = scene.roll(dice)
    hit = aim.hits(roll.total, roll.natural) if aim else None
    scene.tell(Swung(roll, hit), attacker)
    return None if hit is False else roll


def wound(scene: Scene, target: Combatant, roll: Roll, by: str = "") -> Combatant:
    if target.hp is not None:
        target = set_hp(scene, target, max(target.hp - max(roll.total, 0), -limits.TOTAL))
    scene.tell(HitPoints(roll, target.hp, target.max_hp, health_word(target.hp, target.max_hp), by), target)
    return target


def heal(scene: Scene, target: Combatant, roll: Roll) -> None:
    assert target.hp is not None
    healed = target.hp + max(roll.total, 0)
    ceiling = healed if target.max_hp is None else max(target.max_hp, target.hp)
    target = set_hp(scene, target, min(healed, ceiling))
    scene.tell(HitPoints(roll, target.hp, target.max_hp, health_word(target.hp, target.max_hp), healed=True), target)


def set_hp(scene: Scene, who: Combatant, hp: int | None) -> Combatant:
    changed = scene.change(who, hp=hp)
    if changed.down and not who.down and not who.hidden:
        scene.losses.add(who.side)
    return changed
