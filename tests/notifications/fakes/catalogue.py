"""Every fake, by the kind of destination that it stands in for."""

from tests.notifications.fakes.messengers import FakeMatrix, FakeTelegram
from tests.notifications.fakes.receivers import FakeGeneric, FakeNtfy
from tests.notifications.fakes.team_chats import FakeDiscord, FakeMattermost, FakeSlack

FAKES = {
    fake.kind: fake
    for fake in (FakeDiscord, FakeSlack, FakeMattermost, FakeTelegram, FakeMatrix, FakeNtfy, FakeGeneric)
}
