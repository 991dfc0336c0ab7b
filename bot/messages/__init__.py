"""Everything that players read. Nothing here talks to Discord or the database."""
