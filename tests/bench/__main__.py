"""The benchmark: `python -m tests.bench [PART]...`. It prints Markdown tables."""

import asyncio
import logging
import platform
import sys
import tempfile
from pathlib import Path

from tests.bench import commands, load, scale, terminal, turns
from tests.bench.harness import new_file, show


async def waits(folder):
    from tests.bench.waits import count_waits

    counted = await count_waits(f"sqlite:///{new_file(folder)}")
    show("Waits for a different person", ("The table uses", "Waits a round"), counted.items())


PARTS = {part.__name__.rpartition(".")[2]: part.measure for part in (turns, load, scale, commands, terminal)}
PARTS["waits"] = waits

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part called {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    logging.basicConfig(level=logging.ERROR)
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    for name in sys.argv[1:] or PARTS:
        # Beside the checkout, as the system's temporary folder may be memory, where a commit costs nothing.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
            asyncio.run(PARTS[name](Path(folder).resolve()))
