"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import asyncio
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn

import typer

app = typer.Typer(
    help="Roundkeeper referees tabletop combat in Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they can show local variables, and one of those is the token
)

RulesetName = Annotated[str, typer.Option("--ruleset", help="The ruleset to play; left out, the default one.")]


def fail(reason: object) -> NoReturn:
    typer.echo(str(reason), err=True)
    raise typer.Exit(1)


@app.command()
def practice(
    ruleset: RulesetName = "",
    browser: Annotated[bool, typer.Option(help="Open the table in a browser.")] = True,
) -> None:
    """Play a sample fight in your browser. It needs no token and no Discord account."""
    from rules.refusal import Refusal
    from rules.rulesets import DEFAULT, find_ruleset

    try:
        from bot.practice import practice_table
    except ModuleNotFoundError:
        fail('The practice table needs the practice extra: pip install ".[practice]"')

    async def serve() -> None:
        async with practice_table(find_ruleset(ruleset or DEFAULT)) as table:
            typer.echo(f"The practice table is at {table.url}")
            typer.echo("Press Begin as the GM, and switch between the GM and the players on the page. Ctrl+C ends it.")
            if browser:
                await asyncio.to_thread(webbrowser.open, table.url)
            await table.wait_closed()

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(serve())
    except Refusal as refusal:
        fail(refusal)


@app.command()
def playtest(
    roster: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A roster: CSV, TSV, xlsx or JSON.")],
    ruleset: RulesetName = "",
    rule: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A setting; give it again for more.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(help="How many rounds to play.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same figures.")] = 1,
    tactic: Annotated[str, typer.Option(help="How everyone fights.")] = "",
    chart: Annotated[Path, typer.Option(dir_okay=False, help="Where to write the chart.")] = Path("playtest.png"),
) -> None:
    """Play a roster many times through the real rules, and chart how they treat it."""
    from bot.files import MOST_BYTES
    from bot.files.roster import read_roster
    from bot.playtest import DEFAULT_ROUNDS, TACTICS, check_playtest, run_playtest
    from rules.refusal import Refusal
    from rules.rulesets import DEFAULT, find_ruleset, find_setting

    try:
        rules = find_ruleset(ruleset or DEFAULT)
        typed = [(find_setting(rules, name), value) for name, _, value in (each.partition("=") for each in rule or ())]
        settings = {setting.name: setting.read(value) for setting, value in typed}
        with roster.open("rb") as file:
            characters, ignored = read_roster(file.read(MOST_BYTES + 1), roster.name)
        if ignored:
            typer.echo(f"Not read: {', '.join(ignored)}.", err=True)
        rounds, tactic = DEFAULT_ROUNDS if rounds is None else rounds, tactic or next(iter(TACTICS))
        check_playtest(rules.name, characters, rounds, tactic)
        with typer.progressbar(length=100, label="Playing", file=typer.get_text_stream("stderr")) as bar:
            report = run_playtest(
                rules.name,
                settings,
                characters,
                rounds,
                seed,
                tactic,
                lambda done: bar.update(int(done * 100) - bar.pos),
            )
        typer.echo(report.text)
        chart.write_bytes(report.png)
    except (Refusal, OSError) as error:
        fail(error)
    typer.echo(f"The chart is in {chart}.", err=True)
