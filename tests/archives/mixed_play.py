"""Random play with a story in it: posts, secrets, amendments, erasures and scenes, among the checks."""

from collections import deque

from events.facts.checks import CheckCalled
from events.facts.dice import RollMade
from events.facts.turns import PassagePosted, TurnPosted
from tests.support.random_play import RandomPlay

SENTENCES = (
    "The river is loud tonight, and the lantern will not stay lit.",
    "She counts the coins twice and finds **one more** than before.",
    "—¿Vienes? —pregunta Íñigo, sin volverse. 🎲",
    "Salt has crusted over the milestones, so nobody knows how far it is.",
    "Somewhere behind the wagons a dog stops barking, *all at once*.",
    "The ferryman names his price and looks at neither of them.",
)
ROLLS = ("1d20+5", "2d6", "4d6kh3", "3d10!", "4dF", "2d6ro1 # luck", "5d10>=8", "d%")


class MixedPlay(RandomPlay):
    """`table` needs `live`, `system`, the members, `sela`, `tor` and `scene`. Give `notice` each record."""

    def __init__(self, table, seed, *, sentences=3, scene_events=60):
        super().__init__(table, seed)
        self.sentences, self.scene_events = sentences, scene_events
        self.turns, self.texts, self.secrets = (deque(maxlen=12) for _ in range(3))

    def notice(self, records):
        for record in records:
            event, fact = record.event, record.event.data
            if isinstance(fact, TurnPosted):
                self.turns.append(event)
            if record.text:
                self.texts.append(event.seq)
            if fact.private and isinstance(fact, TurnPosted | PassagePosted | RollMade | CheckCalled):
                self.secrets.append(event.seq)

    def command(self):
        table = self.table
        if self._maybe(0.45):
            actor, type, fields = super().command()
        else:
            makers = [self._post] * 10 + [self._roll] * 2 + [self._revise] * 2 + [self._reveal, self._scene]
            actor, type, fields = self._pick(makers)()
        if type in ("post_turn", "roll_dice", "roll_check") and self._maybe(0.9):
            fields["nonce"] = self.random.randbytes(12).hex()
        return actor or table.gm, type, fields

    def _prose(self):
        return " ".join(self.random.choices(SENTENCES, k=self.random.randint(1, self.sentences)))

    def _somewhere(self):
        scenes = [scene for scene in self.table.live.scenes.values() if not scene.closed]
        return self._pick(scenes).id

    def _whisper(self, chance):
        return {"to": self._pick([[], [self.table.ana], [self.table.bea]])} if self._maybe(chance) else {}

    def _post(self):
        table, text = self.table, self._prose()
        character = self._pick([table.sela, table.tor, None])
        rolled = f" [[{self._pick(ROLLS)}]]"
        passage = f" [private=Bea]{self._pick(SENTENCES)}{rolled * self._maybe(0.2)}[/private]"
        text += self._pick(["", "", "", "", rolled, passage, passage + " And. [private=Bea]Hush.[/private]"])
        fields = {"scene": self._somewhere(), "text": text, "character": character} | self._whisper(0.15)
        return character and self._speaker(character), "post_turn", fields

    def _roll(self):
        fields = {"scene": self._somewhere(), "expression": self._pick(ROLLS)} | self._whisper(0.3)
        return self._pick(self.table.live.members), "roll_dice", fields

    def _revise(self):
        if not self.turns:
            return self._post()
        turn = self._pick(self.turns)
        amendment = {"turn": turn.data.turn, "version": 1, "text": self._prose()}
        return self._pick(
            [
                *[(turn.actor, "amend_turn", amendment)] * 3,
                (turn.actor, "retract_turn", {"turn": turn.data.turn}),
                (None, "erase_text", {"event": self._pick(self.texts)}),
            ]
        )

    def _reveal(self):
        if not self.secrets:
            return self._post()
        to = self._pick([None, [self.table.ana], [self.table.bea]])
        return None, "reveal", {"event": self._pick(self.secrets), "to": to}

    def _scene(self):
        """Beside the main scene, one other runs at a time. It may be secret, and revealed later."""
        table = self.table
        other = next((s for s in table.live.scenes.values() if not s.closed and s.id != table.scene), None)
        if other is None:
            secret = self._maybe()
            fields = {"characters": [table.sela] if secret else [table.sela, table.tor], "secret": secret}
            return None, "open_scene", fields | {"title": f"Mile {table.live.seq}", "text": self._prose()}
        if table.live.seq - other.seq < self.scene_events:
            return self._post()
        return None, self._pick(["reveal", "close_scene"]), {"scene": other.id}
