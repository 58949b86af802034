"""Keeps what this version stores, for every later one to open: `python -m tests.released.capture FOLDER`."""

import asyncio
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.api import PASSWORD, Api, http_session
from tests.support.demo import running_demo
from tests.support.game import Seat
from tests.support.processes import relato

REGRET = {"id": "regret", "text": "Never mind [[1d6]]", "ooc": True}


async def replies(seat, seq):
    """What a member is served about the campaign as it stood after an event."""
    state = await seat.state(at=seq)
    scenes = {scene: await seat.scene(scene, at=seq) for scene in state["scenes"]}
    return {"state": state, "scenes": scenes, "events": await seat.events(at=seq)}


async def edit_and_hide(gm, visitor):
    """The demo has no edits or reveals of its own."""
    scene = next(key for key, scene in (await gm.state())["scenes"].items() if scene["status"] == "open")
    regret = await visitor.send("post_turn", scene=scene, **REGRET)
    await visitor.do("amend_turn", turn=regret["created"], version=1, text="Really, never mind")
    await visitor.do("erase_text", event=regret["events"][0]["seq"])
    await gm.do("roll_dice", scene=scene, expression="2d6!", to=[])
    await gm.do("reveal", event=(await gm.send("post_turn", scene=scene, text="Hush", to=[]))["seq"])
    await visitor.api.put(visitor.path(f"/drafts/{scene}"), {"text": "Half a sen"})


async def capture(folder):
    folder.mkdir()
    served = {}
    with TemporaryDirectory() as scratch, running_demo(TMPDIR=scratch) as (url, codes):
        async with http_session() as http:
            api = Api(http, url)
            visitor, _, gm = [
                await api.signed_in(await api.post("/sessions/link", {"code": c})) for c in codes
            ]
            for client in (visitor, gm):
                await client.post("/me/password", {"password": PASSWORD})
            for entry in (await gm.get("/campaigns"))["campaigns"]:
                seats = {"gm": Seat(gm, entry["id"], ""), "player": Seat(visitor, entry["id"], "")}
                await edit_and_hide(*seats.values())
                for role, seat in seats.items():
                    name = f"{entry['system']}-{role}"
                    (folder / f"{name}.relato.jsonl").write_bytes((await seat.get("/archive")).body)
                    seq = (await seat.state())["seq"]
                    served[name] = {"account": seat.api.account["name"], **await replies(seat, seq)}
        copy = Path(scratch) / "copy.db"
        relato(
            "backup", copy, "--database", f"sqlite:///{next(Path(scratch).glob('*/demo.db'))}"
        ).check_returncode()
        (folder / "demo.db.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
    (folder / "served.json.gz").write_bytes(gzip.compress(json.dumps(served).encode(), mtime=0))


if __name__ == "__main__":
    asyncio.run(capture(Path(sys.argv[1])))
