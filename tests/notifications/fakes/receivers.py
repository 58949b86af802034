"""ntfy, and a program that receives generic webhooks."""

import hmac
import json
from datetime import UTC, datetime

from standardwebhooks import Webhook

from tests.notifications.fakes.service import SECRET, FakeService, Post, answer


class FakeNtfy(FakeService):
    kind = "ntfy"
    token = f"tk_{SECRET}"

    def pasted(self):
        return {"url": f"{self.origin}/{SECRET}", "token": self.token}

    def errors(self):
        codes = {
            "rate_limited": 42901,
            "quota": 42908,
            "server_error": 50001,
            "dead": 40301,
            "bad_topic": 40009,
            "attachment": 40014,
            "bad_message": 41303,
        }
        return {name: (code // 100, {"code": code, "http": code // 100}) for name, code in codes.items()}

    def receive(self, request, body):
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return self.error("dead")
        if len(body) >= 8192:
            return self.error("bad_message")
        # Posted to a topic's own URL, the JSON itself is what subscribers read.
        payload = json.loads(body) if request.path == "/" else {"topic": SECRET, "message": body.decode()}
        if payload["topic"] != SECRET:
            return self.error("bad_topic")
        if len(payload["message"].encode()) >= 4096:
            return self.error("attachment")
        text = f"{payload.get('title', '')}\n{payload['message'] or 'triggered'}"
        self.posts.append(Post(text, styled=["markdown"] if payload.get("markdown") else [], payload=payload))
        return answer(200, {"id": "1", **payload})


class FakeGeneric(FakeService):
    """Checks signatures once `secret` is set, without regard to the time, since tests move the clock."""

    kind = "generic"
    handles = ("ana#1", "bo#2")
    secret = None

    def pasted(self):
        return {"url": f"{self.origin}/relato/{SECRET}"}

    def destination(self, **changes):
        destination = super().destination(**changes)
        self.secret = destination.secret
        return destination

    def errors(self):
        return {
            "rate_limited": (429, "", {"Retry-After": "7"}),
            "server_error": (500, ""),
            "dead": (410, ""),
            "bad_signature": (401, ""),
        }

    def receive(self, request, body):
        if len(body) >= 20_000:
            return answer(413)
        if self.secret and not self._is_signed(request.headers, body):
            return self.error("bad_signature")
        payload = json.loads(body)
        text = "\n".join(payload[part] for part in ("title", "text", "link"))
        self.posts.append(Post(text, set(payload["mentions"]), payload=payload))
        return answer(204)

    def _is_signed(self, headers, body):
        sent_at = datetime.fromtimestamp(int(headers["webhook-timestamp"]), UTC)
        expected = Webhook(self.secret).sign(headers["webhook-id"], sent_at, body.decode())
        return hmac.compare_digest(expected, headers["webhook-signature"])
