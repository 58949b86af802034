import json
from itertools import count

import pytest

from events.dice import DiceStream, commitment_to
from server.archives.findings import Unchecked
from server.archives.format import LINE_BYTES, Head
from tests.archives.samples import Forgery, exported, fault, lines_of, verified
from tests.benchmarks.big_campaign import build_campaign
from tests.support.processes import relato


@pytest.fixture
def forgery(played):
    return Forgery(played.whole)


def a_plain_roll(forgery):
    """The seqs of an open roll of 2d6 and of its proof."""
    seq = forgery.find("roll.made", lambda body: body["data"]["expression"] == "2d6" and not body["audience"])
    return seq, forgery.find("dice.drawn", lambda body: body["data"]["rolls"] == [seq])


def show(roll, faces):
    for die, face in zip(roll["dice"], faces, strict=True):
        die["faces"] = [face]
    roll.update(working=str(faces), total=sum(faces))


def other_faces(roll):
    return [die["faces"][0] % 6 + 1 for die in roll["dice"]]


@pytest.mark.parametrize("system", ["d10", "d6", "freeform"])
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_every_readers_archive_and_every_tail_of_random_play_verifies(database, system):
    table = await build_campaign(database, 800, system, seed=1)
    whole = verified(await exported(database, table.id, table.gm))
    assert set(whole.unchecked) == {Unchecked.SERVER_NONCE}
    assert whole.events == table.live.seq
    assert min(whole.proofs, whole.totals, whole.texts) > 50
    for member in (table.ana, table.bea):
        assert Unchecked.SEALED in verified(await exported(database, table.id, member)).unchecked
        for after in range(table.live.seq - 60, table.live.seq + 1):
            assert (
                verified(await exported(database, table.id, member, after)).events == table.live.seq - after
            )


def test_a_changed_character_in_a_text(forgery):
    seq = forgery.find("turn.posted", lambda body: forgery.lines[body["seq"]]["text"])
    forgery.lines[seq]["text"] += "!"
    assert fault(forgery.as_is()).seq == seq


def test_a_text_cannot_borrow_from_its_salt(forgery):
    line = next(line for line in forgery.lines[1:] if (line["text"] or "").startswith("The"))
    line.update(text=line["text"][3:], text_salt=line["text_salt"] + b"The".hex())
    assert fault(forgery.as_is()).seq == line["seq"]


def test_a_changed_character_in_a_body(played):
    assert fault(played.whole.replace(b"Sela", b"Sola", 1)).seq == 5


def test_a_withheld_text(forgery):
    seq = forgery.find("turn.posted", lambda body: forgery.lines[body["seq"]]["text"])
    forgery.lines[seq].update(text=None, text_salt=None)
    error = fault(forgery.as_is())
    assert (error.seq, "no event erases it" in str(error)) == (seq, True)


def test_a_text_slipped_into_an_event_that_had_none(forgery):
    forgery.lines[2].update(text="I confess", text_salt="00" * 16)
    assert fault(forgery.as_is()).seq == 2


@pytest.mark.parametrize("seq", [1, 40, -1])
def test_a_dropped_line(played, seq):
    lines = lines_of(played.whole)
    dropped = lines.pop(seq)
    assert fault(b"".join(lines)).seq == json.loads(dropped)["seq"]


def test_swapped_and_repeated_lines(played):
    lines = lines_of(played.whole)
    assert fault(b"".join([*lines[:40], lines[41], lines[40], *lines[42:]])).seq == 40
    assert fault(b"".join([*lines[:41], *lines[40:]])).seq == 41


def test_a_truncated_line(played):
    lines = lines_of(played.whole)
    assert fault(b"".join(lines[:41])[:-30]).seq == 40
    assert fault(b"".join([*lines[:40], lines[40][:90] + b"\n", *lines[41:]])).seq == 40


def test_a_byte_that_is_not_text_and_an_endless_line(played):
    lines = lines_of(played.whole)
    assert fault(played.whole.replace(b"Sela", b"S\xe9la", 1)).seq == 5
    assert "longer than the limit" in str(fault(b"".join(lines[:7]) + b"x" * 3 * LINE_BYTES))


def test_the_header_must_name_the_last_event_and_the_campaign(played, forgery):
    last = played.table.live.seq
    assert fault(played.whole.replace(played.table.head.hex().encode(), b"0" * 64, 1)).seq == last
    assert fault(played.whole.replace(played.table.id.encode(), b"other", 1)).seq == 1
    forgery.lines[0]["head"] = {"seq": 30, "hash": forgery.lines[30]["hash"]}
    assert fault(forgery.as_is()).seq == 31


@pytest.mark.parametrize("finish", [Forgery.as_is, Forgery.rehashed])
def test_a_changed_face(forgery, finish):
    seq, _proof = a_plain_roll(forgery)
    show(forgery.data(seq), other_faces(forgery.data(seq)))
    assert fault(finish(forgery)).seq == seq


@pytest.mark.parametrize("type", ["roll.made", "check.rolled", "check.damage_rolled", "check.scored"])
def test_a_changed_total_with_later_hashes_recomputed(forgery, type):
    seq = forgery.find(type)
    data = forgery.data(seq)
    result = next(iter(data["figures"].values())) if "figures" in data else data.get("roll", data)
    result["total"] += 1
    if result.get("margin") is not None:
        result["margin"] += 1
    assert fault(forgery.rehashed()).seq == seq


def test_a_forged_roll_whose_proof_lists_the_same_faces(forgery):
    seq, proof = a_plain_roll(forgery)
    faces = other_faces(forgery.data(seq))
    show(forgery.data(seq), faces)
    forgery.data(proof)["draws"] = [[6, face] for face in faces]
    error = fault(forgery.rehashed())
    assert (error.seq, f"event {proof}" in str(error)) == (seq, True)


@pytest.mark.parametrize("recommit", [False, True])
def test_a_forged_roll_from_a_seed_that_the_host_searched_for(played, forgery, recommit):
    seq, proof_seq = a_plain_roll(forgery)
    proof = forgery.data(proof_seq)
    for seed in (attempt.to_bytes(32) for attempt in count()):
        stream = DiceStream(seed, played.table.id, proof["member"], proof["nonce"])
        if [stream.draw(6), stream.draw(6)] == [6, 6]:
            break
    show(forgery.data(seq), [6, 6])
    proof.update(seed=seed.hex(), draws=stream.draws)
    if recommit:
        proof["commitment"] = commitment_to(seed)
    assert fault(forgery.rehashed()).seq == proof_seq


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: proof["draws"][0].__setitem__(1, proof["draws"][0][1] % 6 + 1),
        lambda proof: proof["draws"].append([1, 1]),
        lambda proof: proof["draws"].append([0, 1]),
        lambda proof: proof["rolls"].append(proof["rolls"][0]),
        lambda proof: proof["rolls"].insert(0, 1),
        lambda proof: proof.update(seed="zz"),
        lambda proof: proof.update(member="nobody"),
        lambda proof: proof.pop("nonce"),
    ],
)
def test_a_proof_that_is_not_of_exactly_its_rolls(forgery, change):
    _roll, proof = a_plain_roll(forgery)
    change(forgery.data(proof))
    assert fault(forgery.rehashed()).seq == proof


def test_an_open_roll_cannot_hide_behind_a_sealed_proof(forgery):
    roll, proof = a_plain_roll(forgery)
    forgery.seal(proof)
    assert fault(forgery.as_is()).seq == roll


def test_a_gap_in_commitments_across_a_sealed_roll_is_unchecked(forgery):
    roll, proof = a_plain_roll(forgery)
    member = forgery.data(proof)["member"]
    following = forgery.find(
        "dice.drawn", lambda body: body["seq"] > proof and body["data"]["member"] == member
    )
    forgery.seal(roll)
    forgery.seal(proof)
    assert verified(forgery.as_is()).unchecked[Unchecked.COMMITMENT].first == [following]


def test_only_a_noted_head_shows_a_rewritten_story(played, forgery):
    noted = Head(50, forgery.lines[50]["hash"])
    verified(played.whole, noted)
    forgery.data(5)["name"] = "Sola"
    rewritten = forgery.rehashed()
    verified(rewritten)
    assert fault(rewritten, noted).seq == 50
    assert fault(played.whole, Head(9999, noted.hash)).seq == played.table.live.seq + 1


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"\x1f\x8b\x08\x00\xff", "not a Relato archive"),
        (b"[" * 100_000, "not a Relato archive"),
        (b'{"format": "relato-archive", "version": 2}', "newer Relato"),
        (b'{"format": "relato-archive", "version": 1}', "header is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_an_archive(data, reason):
    assert reason in str(fault(data))


def test_the_command_reports_and_exits(played, forgery, tmp_path):
    file = tmp_path / "game.jsonl"
    file.write_bytes(played.partial)
    passed = relato("verify", file, "--head", f"9:{forgery.lines[9]['hash'].upper()}")
    assert passed.returncode == 0, passed.stderr
    assert f"Head: {played.table.live.seq}:{played.table.head.hex()}" in passed.stdout
    assert Unchecked.SEALED.value in passed.stdout.partition("Not checked:")[2]
    failed = relato("verify", "-", input=played.whole.replace(b"Sela", b"Sola", 1).decode())
    assert (failed.returncode, failed.stdout, failed.stderr[:22]) == (1, "", "Error: Event 5 is bad:")
    assert relato("verify", file, "--head", "9").returncode == 2
