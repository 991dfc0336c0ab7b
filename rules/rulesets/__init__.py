"""The rulesets. Each module here defines `RULESET`, and is found by being here."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module

from rules.fight import Fight
from rules.refusal import NotInRuleset, Unreadable
from rules.ruleset import Ruleset
from rules.settings import Setting, spelling
from rules.stats import Stat
from rules.words import listed, quote

DEFAULT = "torm"

_found: list[Ruleset] = [import_module(f"{__name__}.{found.name}").RULESET for found in pkgutil.iter_modules(__path__)]
RULESETS: Mapping[str, Ruleset] = {each.name: each for each in sorted(_found, key=lambda each: each.name != DEFAULT)}
STATS: Mapping[str, Stat] = {stat.name: stat for ruleset in RULESETS.values() for stat in ruleset.stats}


def rules_of(fight: Fight) -> Ruleset:
    return RULESETS[fight.ruleset]


def find_ruleset(text: str) -> Ruleset:
    for ruleset in RULESETS.values():
        if spelling(ruleset.name) == spelling(text):
            return ruleset
    raise Unreadable(f"There is no ruleset called {quote(text)}. Choose {listed(RULESETS, 'or', most=25)}.")


def find_setting(ruleset: Ruleset, text: str) -> Setting:
    def within(candidate: Ruleset) -> Setting | None:
        return next((each for each in candidate.settings if spelling(each.name) == spelling(text)), None)

    if setting := within(ruleset):
        return setting
    offered = f"Its settings are {listed(each.name for each in ruleset.settings)}."
    if owners := [other.name for other in RULESETS.values() if within(other)]:
        raise NotInRuleset(
            f"{quote(text)} belongs to {listed(owners)}, and does not apply to {ruleset.name}. {offered}"
        )
    raise Unreadable(f"{ruleset.name} has no setting called {quote(text)}. {offered}")


def full_settings(ruleset: Ruleset, chosen: Mapping[str, str]) -> dict[str, str]:
    """Spell out every setting, so that a later change of a default cannot alter a stored fight."""
    return {setting.name: chosen.get(setting.name, setting.default) for setting in ruleset.settings}
