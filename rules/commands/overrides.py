"""The GM's hand on a combatant: hit points, sheets, effects, ownership and rest."""

from rules import blows, limits, names, rounds
from rules.combatant import Combatant, Effect
from rules.commands import GMCommand
from rules.commands.roster import claim_name, side_called
from rules.events import EffectBegan, Given, Overridden, Rested
from rules.refusal import BadTarget, NotNow, OverLimit, Unreadable
from rules.rulesets import STATS, rules_of
from rules.scene import Scene
from rules.settings import spelling
from rules.sheet import find_stat, read_changes, write_value
from rules.stats import HP, Flag, Number, Stat
from rules.words import fold, listed, plural, quote, tidy_name, tidy_within

MAX_HP = "max-hp"
_INITIATIVE = Number("initiative", "", low=-9999, high=9999)
_ACTIONS = Number("actions", "", low=0, high=99)
# What /gm set can change besides the sheet.
FIELDS: dict[str, Stat | None] = {
    "hp": HP,
    MAX_HP: HP,
    "initiative": _INITIATIVE,
    "actions": _ACTIONS,
    "fatigue": Number("fatigue", "", low=0, high=999_999),
    "hidden": Flag("hidden", ""),
    "revealed": Flag("revealed", ""),
    "name": None,
    "side": None,
}
_UNSET = ("none", "unset")


class Damage(GMCommand, frozen=True):
    """One roll, dealt to each of those named."""

    who: str
    amount: str
    healing: bool = False

    def run(self, scene: Scene) -> None:
        named = names.find_several(scene.fight, scene.member, self.who)
        if self.amount.strip().startswith(("-", "−")):
            raise Unreadable(f"The amount cannot be negative. Use /gm {'damage' if self.healing else 'heal'} instead.")
        if not (targets := [who for who in named if who.hp is not None]):
            raise BadTarget(f"No hit points are kept for {listed(who.name for who in named)}. Give some with /gm set.")
        roll = scene.roll(self.amount)
        for who in targets:
            (blows.heal if self.healing else blows.wound)(scene, who, roll)


class Set(GMCommand, frozen=True):
    who: str
    field: str
    value: str

    def run(self, scene: Scene) -> None:
        typed = spelling(self.field)
        field = next((name for name in FIELDS if spelling(name) == typed), None)
        if field is None and (stat := find_stat(self.field)):
            field = stat.name
        if field is None:
            raise Unreadable(f"I cannot set {quote(self.field)}. Choose {listed({**FIELDS, **STATS}, 'or', most=40)}.")
        if field in ("hp", MAX_HP, "actions", "fatigue") and self.value.strip().startswith("+"):
            raise Unreadable(f"Give the new {field} itself, not a change to it. /gm heal adds hit points.")
        named = names.find_several(scene.fight, scene.member, self.who)
        if field in ("initiative", "actions"):  # these rework the round, once for all who are named
            number = (_INITIATIVE if field == "initiative" else _ACTIONS).read(self.value)
            (_set_initiative if field == "initiative" else _set_actions)(scene, named, number)
            for who in named:
                scene.tell(Overridden(field, str(number)), who)
            return
        for who in named:
            self._set(scene, scene.fight[who.id], field)

    def _set(self, scene: Scene, who: Combatant, field: str) -> None:
        fight, ruleset = scene.fight, rules_of(scene.fight)
        stat = FIELDS[field] if field in FIELDS else STATS[field]
        on_sheet = stat is not None and stat.name in STATS
        if stat and on_sheet and fold(self.value) in _UNSET and not (stat.required and stat in ruleset.stats):
            scene.change(who, sheet={name: value for name, value in who.sheet.items() if name != stat.name})
            if stat is HP:
                blows.set_hp(scene, who, None)
            scene.tell(Overridden(field, "none"), who)
            return
        value = stat.read(self.value) if stat else tidy_name(self.value, f"A {field}")
        if stat is HP:
            _set_hit_points(scene, who, int(value), maximum=field == MAX_HP)
        elif on_sheet:
            scene.change(who, sheet={**who.sheet, field: value})
        elif field == "hidden":
            (_hide if value else _show)(scene, who)
            return
        else:
            if field == "name" and fold(str(value)) != fold(who.name):
                claim_name(scene, str(value))
                if not who.npc:
                    scene.change(who, joined_as=who.saved_as)
            changed = scene.change(who, **{field: side_called(fight, str(value)) if field == "side" else value})
            who = changed if field == "revealed" else who
        scene.tell(Overridden(field, write_value(value)), who)


def _set_initiative(scene: Scene, named: list[Combatant], value: int) -> None:
    fight, ruleset = scene.fight, rules_of(scene.fight)
    moved = [
        scene.change(who, initiative=value, tiebreak=who.tiebreak or ruleset.tiebreak(fight, who)) for who in named
    ]
    rounds.sort_order(scene)
    if fight.stage == "fighting":
        ruleset.reseat(scene, *moved)


def _set_actions(scene: Scene, named: list[Combatant], value: int) -> None:
    if scene.fight.stage != "fighting":
        raise NotNow("Actions are handed out when the round's play starts. Set them then.")
    rules_of(scene.fight).set_actions_of(scene, named, value)


def _set_hit_points(scene: Scene, who: Combatant, value: int, maximum: bool) -> None:
    if maximum or who.max_hp is None or value > who.max_hp:
        scene.change(who, sheet={**who.sheet, HP.name: value})
    blows.set_hp(scene, who, min(who.hp, value) if maximum and who.hp is not None else value)


def _hide(scene: Scene, who: Combatant) -> None:
    blow = scene.fight.blow
    if not who.npc:
        raise BadTarget(f"{who.name} is a player's character. Only combatants from /gm add can be hidden.")
    if blow and who.id in (blow.attacker, blow.target):
        raise NotNow(f"{who.name} is in the middle of an attack. Hide them once it is answered.")
    scene.tell(Overridden("hidden", "yes"), scene.change(who, hidden=True))


def _show(scene: Scene, who: Combatant) -> None:
    if who.hidden:
        scene.expose(who)
    else:
        scene.tell(Overridden("hidden", "no"), who)


class AddEffect(GMCommand, frozen=True):
    """Put a named condition on combatants, in place of one of the same name."""

    who: str
    name: str
    rounds: int | None = None
    until: str | None = None
    changes: str = ""

    def run(self, scene: Scene) -> None:
        fight = scene.fight
        name = tidy_within(self.name, limits.EFFECT_NAME, "An effect's name")
        if not fold(name):
            raise Unreadable("An effect needs a name.")
        if self.rounds is not None and self.until is not None:
            raise Unreadable("An effect lasts some rounds or until a turn. Give one of the two.")
        if self.rounds is not None and not 1 <= self.rounds <= 9999:
            raise Unreadable("rounds must be from 1 to 9999. Leave it out for an effect that lasts until removed.")
        until = None if self.until is None else names.find(fight, scene.member, self.until)
        last_round = self.rounds and max(fight.round, 1) + self.rounds - 1
        effect = Effect(name, read_changes(self.changes), last_round, until.id if until else None)
        lasting = f"for {plural(self.rounds, 'round')}" if self.rounds else ""
        if until and not until.hidden:
            lasting = f"until {until.name}'s next turn"
        for who in names.find_several(fight, scene.member, self.who):
            others = [each for each in who.effects if fold(each.name) != fold(name)]
            if len(others) >= limits.EFFECTS:
                raise OverLimit(f"A combatant can have at most {limits.EFFECTS} effects, and {who.name} does.")
            scene.change(who, effects=(*others, effect))
            scene.tell(EffectBegan(name, lasting, effect.changes), who)


class RemoveEffect(GMCommand, frozen=True):
    who: str
    name: str

    def run(self, scene: Scene) -> None:
        named = names.find_several(scene.fight, scene.member, self.who)
        for who in named:
            scene.end_effects(who, [effect for effect in who.effects if fold(effect.name) == fold(self.name)])
        if not scene.events:
            present = listed(dict.fromkeys(effect.name for who in named for effect in who.effects), most=6) or "none"
            raise BadTarget(f"There is no effect called {quote(self.name)} to remove. Theirs: {present}.")


class GiveCombatant(GMCommand, frozen=True):
    who: str
    member: str

    def run(self, scene: Scene) -> None:
        for who in names.find_several(scene.fight, scene.member, self.who):
            scene.change(who, owner=self.member, away=None, plan=(), joined_as=who.saved_as)
            scene.tell(Given(self.member), who)


class Rest(GMCommand, frozen=True):
    """Restore hit points and clear fatigue: for those named, or for every player's character."""

    who: str | None = None

    after_the_end = True

    def run(self, scene: Scene) -> None:
        fight = scene.fight
        if self.who is None:
            resting = [who for who in fight.combatants if not who.npc]
            scene.tell(Rested())
        else:
            resting = names.find_several(fight, scene.member, self.who)
        for who in resting:
            scene.change(who, hp=who.max_hp, fatigue=0)
            if self.who is not None:
                scene.tell(Rested(), who)
