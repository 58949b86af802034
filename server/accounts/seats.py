"""Which account plays which member. The log knows only members, so it can move between servers."""

from sqlalchemy import Connection, insert, select

from server.accounts.tables import seats


def add_seat(connection: Connection, campaign: str, account: str, member: str) -> None:
    """The write fails with `DuplicateError` if the account is seated there, or the seat is taken."""
    connection.execute(insert(seats).values(campaign=campaign, account=account, member=member))


def seated_member(connection: Connection, campaign: str, account: str) -> str | None:
    query = select(seats.c.member).where(seats.c.campaign == campaign, seats.c.account == account)
    return connection.execute(query).scalar()


def seats_in_campaign(connection: Connection, campaign: str) -> dict[str, str]:
    """Members by account."""
    rows = connection.execute(select(seats).where(seats.c.campaign == campaign))
    return {row.account: row.member for row in rows}


def seats_of_account(connection: Connection, account: str) -> dict[str, str]:
    """Members by campaign."""
    rows = connection.execute(select(seats).where(seats.c.account == account))
    return {row.campaign: row.member for row in rows}
