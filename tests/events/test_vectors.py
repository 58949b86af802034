"""Known answers, which any other verifier can use too."""

import json
from pathlib import Path

import pytest

from events.chain import GENESIS, digest_of, link, text_digest_of
from events.dice import DiceStream, commitment_to
from server.archives.findings import Unchecked
from tests.archives.samples import fault, verified

VECTORS = Path(__file__).parents[1] / "vectors"
HEADER, *LINES = json.loads((VECTORS / "chain.json").read_text("utf-8"))["lines"]
DICE = json.loads((VECTORS / "dice.json").read_text("utf-8"))["cases"]
ARCHIVE = "\n".join(json.dumps(line, ensure_ascii=False) for line in [HEADER, *LINES]).encode()


def test_the_chain():
    head = GENESIS
    for line in LINES:
        head = link(
            head, digest_of(line["body"].encode()) if "body" in line else bytes.fromhex(line["digest"])
        )
        assert head.hex() == line["hash"]
    assert head.hex() == HEADER["head"]["hash"]


def test_a_text_digest():
    line = LINES[1]
    digest = text_digest_of(bytes.fromhex(line["text_salt"]), line["text"])
    assert digest == json.loads(line["body"])["text_digest"]


def test_the_verifier_follows_the_chain_and_owns_up_to_the_rest():
    assert {what: tally.first for what, tally in verified(ARCHIVE).unchecked.items()} == {
        Unchecked.UNKNOWN: [1, 2, 4],
        Unchecked.SEALED: [3],
        Unchecked.UNKNOWN_TEXT: [4],
    }


def test_the_text_of_an_unknown_type_is_still_checked():
    assert fault(ARCHIVE.replace(b"Ya voy", b"No voy")).seq == 2


@pytest.mark.parametrize("case", DICE, ids=lambda case: case["note"])
def test_the_dice_stream(case):
    seed = bytes.fromhex(case["seed"])
    stream = DiceStream(seed, case["campaign"], case["member"], case["nonce"])
    assert commitment_to(seed) == case["commitment"]
    assert [stream.draw(sides) for sides in case["sides"]] == case["faces"]
