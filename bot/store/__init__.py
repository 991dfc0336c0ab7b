"""The database. A function here either reads, or returns `Write`s for the caller to commit together."""
