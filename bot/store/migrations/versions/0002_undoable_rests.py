"""A rest marks wounds instead of deleting them, so that it can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("wounds", sa.Column("rested_in", sa.Text))
