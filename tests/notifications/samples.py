"""A message to send, and a way to send it to loopback."""

from datetime import UTC, datetime
from ipaddress import ip_network

from server.notifications.message import Message, Person
from server.notifications.transport import Transport

LOOPBACK = [ip_network("127.0.0.0/8")]
NOW = datetime(2031, 3, 1, 12, tzinfo=UTC)
LINK = "https://relato.example/campaigns/c_1/scenes/s-1#post-42"


def message(**changes):
    fields = {
        "id": "delivery_1",
        "at": NOW,
        "language": "en",
        "title": "The Salt Road · At the ford",
        "lines": ("Mara posted: “I cut the rope.”", "Mara rolled 1d10+3: 11"),
        "move": "Your move:",
        "people": (Person("Ilse"),),
        "link": LINK,
        "type": "turn.posted",
        "data": {"seq": 42},
    }
    return Message(**fields | changes)


async def send(destination, sent=None, *, now=NOW, allowed=LOOPBACK, **options):
    async with Transport(allowed, **options) as transport:
        return await transport.send(destination, sent or message(), now)
