"""Running the fight as a whole: its beginning, pauses, end and house rules."""

from collections.abc import Mapping

from rules import autopilot, limits, names, play, rounds
from rules.commands import Command, GMCommand
from rules.events import DeadlineChanged, Ended, Given, Paused, Resumed, RoundBegan, RuleChanged, Why
from rules.fight import Fight
from rules.refusal import NotAllowed, NotNow
from rules.ruleset import Ruleset
from rules.rulesets import find_setting, full_settings, rules_of
from rules.scene import Scene
from rules.words import tidy_within


def new_fight(ruleset: Ruleset, gm: str, title: str = "", chosen: Mapping[str, str] = {}, deadline: int = 0) -> Fight:
    settings = full_settings(ruleset, chosen)
    return Fight(ruleset.name, gm, tidy_within(title, limits.TITLE, "A title"), settings, settings, deadline)


class Begin(GMCommand, frozen=True):
    def run(self, scene: Scene) -> None:
        fight = scene.fight
        if fight.phase not in ("joining", "rolling"):
            raise play.wrong_phase(fight)
        if not fight.combatants:
            raise NotNow("Nobody is in the fight yet. Players use /join, and a GM brings in foes with /gm add.")
        if fight.phase == "joining":
            scene.set(round=1, heard=False)
            scene.tell(RoundBegan(1))
        rounds.open_round(scene)


class Pause(GMCommand, frozen=True):
    def run(self, scene: Scene) -> None:
        if scene.fight.phase not in ("rolling", "fighting"):
            raise play.wrong_phase(scene.fight)
        scene.set(phase="paused", paused_in=scene.fight.phase)
        scene.tell(Paused())


class Resume(GMCommand, frozen=True):
    def run(self, scene: Scene) -> None:
        if scene.fight.phase != "paused":
            raise NotNow("The fight is not paused. See /status for what it is waiting for.")
        scene.set(phase=scene.fight.paused_in, paused_in=None)
        scene.tell(Resumed())


class End(GMCommand, frozen=True):
    def run(self, scene: Scene) -> None:
        scene.set(phase="ended", paused_in=None, up=(), blow=None, slot=None, queue=())
        scene.tell(Ended(scene.fight.round))


class Skip(GMCommand, frozen=True):
    """Answer for whoever is awaited, as little as will do."""

    who: str | None = None

    def run(self, scene: Scene) -> None:
        fight = scene.fight
        named = None if self.who is None else names.find(fight, scene.member, self.who)
        if not fight.awaited or (named and named not in fight.awaited):
            raise play.not_your_turn(fight, scene.member, named)
        _answer_for(scene, [named.id] if named else [who.id for who in fight.awaited], "skip")


class TimeUp(GMCommand, frozen=True):
    def run(self, scene: Scene) -> None:
        _answer_for(scene, [who.id for who in scene.fight.awaited], "deadline")


class AskAgain(GMCommand, frozen=True):
    """Put the open question anew, because it has passed to another member with no command from anyone."""

    def run(self, scene: Scene) -> None:
        scene.set(moves_made=scene.fight.moves_made + 1)


def _answer_for(scene: Scene, awaited: list[int], why: Why) -> None:
    phase = scene.fight.phase
    for who in awaited:
        # One roll may serve a whole side and open the round. A turn that comes of it has not been missed.
        if scene.fight.phase == phase and any(each.id == who for each in scene.fight.awaited):
            autopilot.stand_in_for(scene, scene.fight[who], why)


class ChangeRule(GMCommand, frozen=True):
    setting: str
    value: str

    def run(self, scene: Scene) -> None:
        fight = scene.fight
        setting = find_setting(rules_of(fight), self.setting)
        settings = {**fight.next_settings, setting.name: setting.read(self.value)}
        begun = fight.phase != "joining"
        scene.set(next_settings=settings, settings=fight.settings if begun else settings)
        scene.tell(RuleChanged(setting.name, settings[setting.name], next_round=begun))


class ChangeDeadline(GMCommand, frozen=True):
    seconds: int

    def run(self, scene: Scene) -> None:
        scene.set(deadline=self.seconds)
        scene.tell(DeadlineChanged(self.seconds))


class GiveFight(Command, frozen=True):
    """Make another member the GM. Someone who can manage the channel may do it too, for a GM who is absent."""

    member: str

    def run(self, scene: Scene) -> None:
        fight = scene.fight
        if not (fight.run_by(scene.member) or scene.member.manager):
            raise NotAllowed("Only a GM, or a member who can manage this channel, can hand the fight over.")
        for who in fight.combatants:
            if who.npc and who.owner == fight.gm:
                scene.change(who, owner=self.member, away=None)
        scene.set(gm=self.member)
        scene.tell(Given(self.member))
