"""Coming into a fight, and going out of it."""

import re
from collections.abc import Iterable

from msgspec import Struct

from rules import limits, names, rounds
from rules.combatant import Combatant
from rules.commands import Command, GMCommand
from rules.events import Joined, Left, Overridden
from rules.fight import EVERYONE, Fight
from rules.moves import Ref
from rules.refusal import BadTarget, OverLimit, Unreadable
from rules.rulesets import rules_of
from rules.scene import Scene
from rules.secrets import in_sight, seen_by
from rules.sheet import Character, missing_stats, write_stats
from rules.stats import HP
from rules.words import fold, listed, tidy_name


class Wounds(Struct, frozen=True):
    """What a character carries from one fight of a campaign to the next."""

    damage: int = 0
    fatigue: int = 0

    @classmethod
    def of(cls, who: Combatant) -> "Wounds":
        return cls(0 if who.hp is None or who.max_hp is None else max(who.max_hp - who.hp, 0), who.fatigue)


UNHURT = Wounds()


class Join(Command, frozen=True):
    character: Character
    wounds: Wounds = UNHURT

    def run(self, scene: Scene) -> None:
        _bring_in(scene, self.character, [tidy_name(self.character.name)], "party", self.wounds)


class Add(GMCommand, frozen=True):
    character: Character
    count: int = 1
    hidden: bool = False

    def run(self, scene: Scene) -> None:
        name = tidy_name(self.character.name)
        if self.count < 1:
            raise Unreadable("count must be at least 1.")
        _require_room(scene.fight, self.count)
        # One more Orc beside Orc 1 and Orc 2 is Orc 3.
        # Those in plain sight are numbered without the hidden, whom a gap would give away.
        among = scene.fight if self.hidden else seen_by(scene.fight, EVERYONE)
        called = [name]
        if self.count > 1 or _highest_number(among, name):
            called = _numbered(among, name, self.count)
            taken = {fold(each) for each in called}
            for who in [who for who in scene.fight.combatants if fold(who.name) in taken]:
                _rename_hidden(scene, who, _numbered(scene.fight, name, 1, besides=taken)[0])
        _bring_in(scene, self.character, called, "foes", UNHURT, npc=True, hidden=self.hidden)


class Leave(Command, frozen=True):
    who: Ref | None = None

    def run(self, scene: Scene) -> None:
        _take_out(scene, [names.own(scene.fight, scene.member, self.who)])


class Remove(GMCommand, frozen=True):
    who: str

    def run(self, scene: Scene) -> None:
        _take_out(scene, names.find_several(scene.fight, scene.member, self.who))


def side_called(fight: Fight, text: str) -> str:
    """Return a side's name as the fight already spells it."""
    side = tidy_name(text, "A side")
    return next((who.side for who in fight.combatants if fold(who.side) == fold(side)), side)


def claim_name(scene: Scene, name: str) -> None:
    """Refuse a name that is taken. If a hidden combatant has it, they give way, as a refusal would give them away."""
    for who in scene.fight.combatants:
        if fold(who.name) != fold(name):
            continue
        if who in in_sight(scene.fight, scene.member):
            raise BadTarget(f"{who.name} is already in this fight. Give another name with the name option.")
        _rename_hidden(scene, who, _numbered(scene.fight, who.name, 1)[0])


def _rename_hidden(scene: Scene, who: Combatant, name: str) -> None:
    scene.change(who, name=name)
    scene.tell(Overridden("name", name), who)


def _require_room(fight: Fight, count: int) -> None:
    if len(fight.combatants) + count > limits.COMBATANTS:
        raise OverLimit(f"A fight holds at most {limits.COMBATANTS} combatants. A GM can make room with /gm remove.")


def _stem(name: str) -> str:
    return name[: limits.NAME - 4].rstrip()  # leaves room for a number


def _highest_number(fight: Fight, name: str) -> int:
    numbered = re.compile(rf"{re.escape(fold(_stem(name)))} (\d{{1,3}})")
    return max((int(found[1]) for who in fight.combatants if (found := numbered.fullmatch(fold(who.name)))), default=0)


def _numbered(fight: Fight, name: str, count: int, besides: Iterable[str] = ()) -> list[str]:
    taken = {*besides, *(fold(who.name) for who in fight.combatants)}
    first = _highest_number(fight, name) % 800 + 1
    candidates = (f"{_stem(name)} {number}" for number in range(first, 1000))
    return [candidate for candidate in candidates if fold(candidate) not in taken][:count]


def _bring_in(
    scene: Scene,
    character: Character,
    called: list[str],
    side: str,
    wounds: Wounds,
    npc: bool = False,
    hidden: bool = False,
) -> None:
    ruleset = rules_of(scene.fight)
    _require_room(scene.fight, len(called))
    if missing := missing_stats(ruleset, character.sheet):
        raise Unreadable(f"Under {ruleset.name} a sheet needs {listed(missing)}.")
    side = side_called(scene.fight, character.side or side)
    if len(called) == 1:
        claim_name(scene, called[0])
    arrivals = [
        Combatant(
            id=scene.fight.next_id + place,
            name=name,
            owner=scene.member.id,
            side=side,
            sheet=character.sheet,
            npc=npc,
            hidden=hidden,
            hp=int(character.sheet[HP.name]) - wounds.damage if HP.name in character.sheet else None,
            fatigue=wounds.fatigue,
            range=ruleset.ranges[0] if ruleset.ranges else "",
            orders=character.orders,
        )
        for place, name in enumerate(called)
    ]
    scene.set(combatants=(*scene.fight.combatants, *arrivals), next_id=arrivals[-1].id + 1)
    for who in arrivals:
        scene.tell(Joined(side, write_stats(who.sheet), wounds != UNHURT, who.hp if wounds.damage else None), who)
    if scene.fight.stage == "fighting":
        rounds.roll_for(scene, arrivals)
        ruleset.seat(scene, [scene.fight[who.id] for who in arrivals])
    elif side in scene.fight.side_dice and ruleset.by_group(scene.fight):
        rounds.roll_for(scene, arrivals)


def _take_out(scene: Scene, leaving: list[Combatant]) -> None:
    # Whoever is up goes last, so that the turn is not handed to someone who is about to go too.
    for who in sorted(leaving, key=lambda who: who.id in scene.fight.up):
        combatants = scene.fight.combatants
        place = [each.id for each in combatants].index(who.id)
        scene.set(combatants=combatants[:place] + combatants[place + 1 :])
        scene.tell(Left(), who)
        if not (who.down or who.hidden):
            scene.losses.add(who.side)
        rules_of(scene.fight).unseat(scene, who, place)
