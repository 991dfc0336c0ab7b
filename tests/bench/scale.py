"""Long fights and large databases. Start-up and memory are measured in processes of their own."""

import asyncio
import json
import re
import sys
from pathlib import Path

from tests.bench.harness import GM, Table, copy_fight, medians, new_file, roundkeeper, show

LONG_FIGHT, MANY_FIGHTS, OPEN_FIGHTS, PASSES = 10_000, 100_000, 10_000, 5


async def _database(folder, copies):
    file = new_file(folder)
    async with roundkeeper(file) as discord:
        table = await Table(discord, 1_000_000).begin()
        await table.type("campaign deadline", after="7 days")
    if copies:
        copy_fight(file, table.channel, copies)
    return file


async def _apart(*arguments):
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", __name__, *arguments, stdout=-1)
    return json.loads((await process.communicate())[0])


async def measure(folder):
    empty, full = await _database(folder, 0), await _database(folder, MANY_FIGHTS)
    async with roundkeeper(empty) as small, roundkeeper(full) as large:
        old = await Table(small, 1).begin()
        for _ in range(LONG_FIGHT):
            await old.by_slash()
        # Each young fight is played from its 7th step to its 16th.
        young = iter([table for n in range(2, 102) for table in [await Table(small, n).begin()] * 10])
        steps = await medians(1000, lambda: next(young).by_slash(), old.by_slash)
        tables = [await Table(discord, 200).begin() for discord in (small, large)]
        turns = await medians(1000, *(table.by_slash for table in tables))
    starts = await medians(9, lambda: _apart("start", empty), lambda: _apart("start", full))
    rows = {
        f"A turn at step 10, and at step {LONG_FIGHT:,}": steps,
        f"A turn among a few fights, and among {MANY_FIGHTS:,}": turns,
        "Start, answer one command and stop, likewise": starts,
    }
    show("Growth", ("Measure", "Small ms", "Large ms", "Ratio"), [(name, a, b, b / a) for name, (a, b) in rows.items()])

    if sys.platform == "linux":
        resident = await _apart("memory", await _database(folder, OPEN_FIGHTS))
        header = ("At start", *(f"After {n * OPEN_FIGHTS:,} turns" for n in range(1, PASSES + 1)))
        show(f"Resident MiB with {OPEN_FIGHTS:,} open fights", header, [resident])


def _resident():
    return int(re.search(r"VmRSS:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


async def _child(task, file):
    async with roundkeeper(file) as discord:
        await discord.slash(1_000_000, GM, "status")
        if task == "start":
            return None
        resident = [_resident()]
        for _ in range(PASSES):
            for first in range(1_000_001, 1_000_001 + OPEN_FIGHTS, 20):
                await asyncio.gather(*(discord.slash(n, GM, "gm skip") for n in range(first, first + 20)))
            resident.append(_resident())
        return resident


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_child(*sys.argv[1:]))))
