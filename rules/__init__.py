"""The game: immutable state, and no Discord, database, clock or global dice. Start reading at `referee`."""
