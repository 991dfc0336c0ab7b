"""What a playtest found, as figures that the text and the chart both show."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from rules.cycles import Cycles
from rules.estimates import Estimate, per_round, share
from rules.playtest import Bout, line_up, play_bouts
from rules.ruleset import Ruleset
from rules.settings import Setting
from rules.sheet import Character
from rules.tactics import Tactic

MOST_WORK = 150_000_000  # a move counts for about 100, and a roll for about 50
UNDECIDED = ""
ANY_CHOICE = "any"

# Each heading, and the field of a `Part` that it averages.
_CYCLES_MEASURES = {"useful": "useful", "lost": "lost", "fatigue": "fatigue"}
_TURNS_MEASURES = {"attacks": "rolls", "damage": "damage"}


@dataclass(frozen=True)
class Series:
    """The fights played under one choice of the compared setting."""

    choice: str
    rounds: int
    fights: int
    figures: Mapping[str, Mapping[str, Estimate | None]]  # by name, then by measure; None for too few turns
    wins: Mapping[str, Estimate]  # by side, most first; empty where nobody can fall


@dataclass(frozen=True)
class Findings:
    ruleset: Ruleset
    house_rules: Mapping[str, str]  # those that are not at their default
    tactic: Tactic
    seed: int
    rounds_asked: int
    free_for_all: bool
    compared: Setting | None
    series: Sequence[Series]

    @property
    def names(self) -> list[str]:
        return list(self.series[0].figures)

    @property
    def measures(self) -> list[str]:
        return list(self.series[0].figures[self.names[0]])

    def rows(self, name: str) -> dict[str, Mapping[str, Estimate | None]]:
        """Return a combatant's figures under each choice, or under `ANY_CHOICE` if they are all the same."""
        rows = {series.choice: series.figures[name] for series in self.series}
        first = self.series[0].figures[name]
        return {ANY_CHOICE: first} if self.compared and all(row == first for row in rows.values()) else rows


def investigate(
    ruleset: Ruleset,
    settings: Mapping[str, str],
    roster: Sequence[Character],
    rounds: int,
    seed: int,
    tactic: Tactic,
    progress: Callable[[float], None],
) -> Findings:
    """Play the roster: in a ruleset of cycles, once for each choice of its first setting, from the same seed."""
    cycles = isinstance(ruleset, Cycles)
    compared = ruleset.settings[0] if cycles and ruleset.settings else None
    choices = compared.choices if compared else ("",)

    def tell(finished: int, part: float) -> None:
        progress((finished + part) / len(choices))

    series = []
    for finished, choice in enumerate(choices):
        fight = line_up(ruleset, {**settings, compared.name: choice} if compared else settings, roster)
        bouts = play_bouts(fight, tactic, rounds, seed, MOST_WORK // len(choices), partial(tell, finished))
        measures = _CYCLES_MEASURES if cycles else _TURNS_MEASURES
        figures = {who.name: _figures(bouts, who.name, measures, cycles) for who in fight.combatants}
        wins = {} if cycles else _wins(bouts, [who.side for who in fight.combatants])
        series.append(Series(choice, sum(bout.rounds for bout in bouts), len(bouts), figures, wins))
    house_rules = {
        setting.name: fight.setting(setting)
        for setting in ruleset.settings
        if setting != compared and fight.setting(setting) != setting.default
    }
    free_for_all = all(who.side == who.name for who in fight.combatants)
    return Findings(ruleset, house_rules, tactic, seed, rounds, free_for_all, compared, series)


def _figures(
    bouts: Sequence[Bout], name: str, measures: Mapping[str, str], every_round: bool
) -> dict[str, Estimate | None]:
    parts = [bout.parts[name] for bout in bouts]
    rounds = [bout.rounds for bout in bouts] if every_round else [part.rounds for part in parts]
    return {heading: per_round([getattr(part, field) for part in parts], rounds) for heading, field in measures.items()}


def _wins(bouts: Sequence[Bout], sides: Sequence[str]) -> dict[str, Estimate]:
    won = Counter(bout.winner for bout in bouts)
    ranked = sorted(dict.fromkeys([*sides, *won]), key=lambda side: -won[side])
    return {side: share(won[side], len(bouts)) for side in ranked}
