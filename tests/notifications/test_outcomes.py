import pytest

from server.notifications.exchange import Reply
from server.notifications.outcomes import MOST_ATTEMPTS, Delivered, Disable, Retry, backoff, settle
from server.notifications.reasons import GONE
from tests.notifications.samples import NOW, message


def test_backoff_grows_to_an_hour_and_lasts_about_three_days():
    waits = [backoff(attempt) for attempt in range(1, MOST_ATTEMPTS)]
    assert waits == sorted(waits)
    assert (waits[0], waits[-1], round(sum(waits) / 86_400)) == (2, 3600, 3)


@pytest.mark.parametrize(("hint", "attempt", "wait"), [(None, 2, 5), (0.5, 1, 0.5), (0, 4, 60), (90, 4, 90)])
def test_a_hint_is_heeded_but_cannot_cause_a_tight_loop(hint, attempt, wait):
    assert settle(Retry(GONE, hint), attempt=attempt, repeats=attempt) == Retry(GONE, wait)


def test_only_repeats_of_one_reason_disable_early():
    doubtful = Retry(GONE, disable_after=5)
    assert isinstance(settle(doubtful, attempt=20, repeats=4), Retry)
    assert settle(doubtful, attempt=5, repeats=5) == Disable(GONE)


def test_lasting_failure_disables():
    assert settle(Retry(GONE), attempt=MOST_ATTEMPTS, repeats=1) == Disable(GONE)
    assert settle(Delivered(), attempt=MOST_ATTEMPTS, repeats=1) == Delivered()


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("1.5", 1.5),
        ("99999999999", 6 * 3600),
        ("Sat, 01 Mar 2031 12:02:00 GMT", 120),
        ("Sat Mar  1 12:02:00 2031", 120),
        ("Sat, 01 Mar 2031 11:00:00 GMT", None),
        ("Sat, 01 Mar 99999999999999999999 11:00:00 GMT", None),
        *[(nonsense, None) for nonsense in ("", "NaN", "inf", "-3", "soon", "9" * 5000)],
    ],
    ids=lambda value: str(value)[:30],
)
def test_retry_after(header, seconds):
    assert Reply(429, {"Retry-After": header}, b"", NOW).retry_after == seconds


@pytest.mark.parametrize(
    "body", [b"", b'{"a":"\xff"}', b"[1]", b'{"a":[1]}', b'{"a":true}', b"[" * 60_000], ids=len
)
def test_any_body_can_be_asked_for_a_value(body):
    assert Reply(400, {}, body, NOW).value("a") is None


def test_a_delivery_id_cannot_blur_the_signed_fields():
    with pytest.raises(ValueError, match="delivery id"):
        message(id="a.1")
