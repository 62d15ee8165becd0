"""Queries on follow-up policies."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from db.tables.surveillance import PolicyVersion, Worklist


def newest_first(session: Session) -> Sequence[PolicyVersion]:
    return session.scalars(select(PolicyVersion).order_by(PolicyVersion.id.desc())).all()


def worklists_under(session: Session, policy: int) -> Sequence[str]:
    return session.scalars(select(Worklist.name).where(Worklist.policy_id == policy)).all()
