"""What cohorts and models have in common: numbered versions that other rows depend on."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from db.schema import references_to
from db.tables.cohorts import CohortVersion
from db.tables.models import ModelVersion

Version = TypeVar("Version", CohortVersion, ModelVersion)


def find(session: Session, table: type[Version], name: str, version: int | None) -> Version | None:
    """The latest version, where none is given."""
    query = select(table).where(table.name == name).order_by(table.version.desc()).limit(1)
    return session.scalar(query if version is None else query.where(table.version == version))


def newest_first(session: Session, table: type[Version]) -> Sequence[Version]:
    return session.scalars(select(table).order_by(table.id.desc())).all()


def dependants(session: Session, row: CohortVersion | ModelVersion) -> dict[str, int]:
    """For each table with rows that cannot exist without this one, how many there are."""
    counts = {
        key.parent.table.name: session.scalar(select(func.count()).where(key.parent == row.id))
        for key in references_to(type(row))
        if key.ondelete in (None, "RESTRICT")
    }
    return {name: count for name, count in counts.items() if count}
