"""What a host does with the bot: run it, watch it, check it, back it up and move it."""
