from datetime import UTC, datetime, timedelta


class MovableClock:
    """Stands still until a test moves it."""

    def __init__(self, now=datetime(2030, 1, 7, 12, tzinfo=UTC)):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **duration):
        self.now += timedelta(**duration)
