"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


def required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def upgrade() -> None:
    op.create_table(
        "steps",
        key("channel_id"),
        key("version"),
        *optional(sa.BigInteger, "interaction_id"),
        *required(sa.Double, "at"),
        *required(sa.Text, "author_id", "author_name", "events"),
        *optional(sa.Text, "state"),
    )
    op.create_table(
        "channels",
        key("channel_id"),
        *required(sa.BigInteger, "guild_id", "home_id", "version"),
        *optional(sa.BigInteger, "parent_id", "tracker_id"),
        *required(sa.Text, "awaited"),
        *optional(sa.Double, "resend", "reminder", "deadline"),
        *required(sa.Integer, "failures"),
        *required(sa.Boolean, "tracker_warned"),
    )
    op.create_table(
        "fights",
        key("channel_id"),
        key("first_version"),
        *required(sa.Text, "title", "ruleset"),
        *required(sa.Double, "started_at"),
    )
    op.create_table("campaigns", key("channel_id"), *required(sa.BigInteger, "guild_id"), *required(sa.Text, "body"))
    op.create_table(
        "characters",
        key("guild_id"),
        key("owner_id"),
        sa.Column("key", sa.Text, primary_key=True),
        *required(sa.Text, "name", "side", "sheet", "orders"),
        *required(sa.BigInteger, "played"),
    )
    op.create_table(
        "wounds",
        key("home_id"),
        key("owner_id"),
        sa.Column("key", sa.Text, primary_key=True),
        *required(sa.BigInteger, "guild_id", "damage", "fatigue"),
    )
    op.create_table("dm_reminders", key("guild_id"), key("owner_id"))
    op.create_table(
        "drafts",
        key("channel_id"),
        key("owner_id"),
        *required(sa.BigInteger, "guild_id", "interaction_id"),
        *required(sa.Text, "body"),
    )
    op.create_table("guilds", key("guild_id"), *optional(sa.Double, "left_at"))
    op.create_table("notes", sa.Column("name", sa.Text, primary_key=True), *required(sa.Text, "value"))

    op.create_index("ix_steps_interaction_id", "steps", ["interaction_id"], unique=True)
    op.create_index("ix_channels_alarm", "channels", [sa.text("coalesce(resend, reminder, deadline)")])
    op.create_index("ix_guilds_left_at", "guilds", ["left_at"])
    for table in ("channels", "campaigns", "wounds", "drafts"):
        op.create_index(f"ix_{table}_guild_id", table, ["guild_id"])
