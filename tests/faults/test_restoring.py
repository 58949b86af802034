"""The hosting page's way of backing up PostgreSQL, run as it is written."""

import re
import subprocess

from tests.faults.writers import through, whole_log
from tests.support.game import Game
from tests.support.processes import ROOT


async def test_a_dump_restores_to_a_server_with_new_seeds(
    postgres_url, postgres_cluster, start_app, tmp_path, request
):
    def run_documented(program, url):
        line = re.search(f"`{program} (.*?)`", (ROOT / "docs/hosting.md").read_text())[1]
        words = [word.replace("URL", url).replace("FILE", str(tmp_path / "dump")) for word in line.split()]
        subprocess.run([postgres_cluster.programs / program, *words], check=True)

    game = await Game.start((await start_app(postgres_url)).api)
    await game.ana.do("post_turn", scene=game.scene, text="Before [[1d6]]")
    history, restored = await whole_log(game.ana), postgres_cluster.create_database(migrated=False)
    request.addfinalizer(lambda: postgres_cluster.drop_database(restored))
    run_documented("pg_dump", postgres_url)
    run_documented("pg_restore", restored)
    assert postgres_cluster.sql("SELECT count(*) FROM seeds", restored) == "0"

    app = await start_app(restored)
    ana = through(app.api.url, game.ana)
    events = await whole_log(ana)
    assert events[: len(history)] == history
    assert [event["type"] for event in events[len(history) :]] == ["seed.replaced"] * 3
    commitment = (await ana.state())["me"]["commitment"]
    await ana.do("roll_dice", scene=game.scene, expression="1d6", commitment=commitment)
    assert len((await ana.get("/search", q="before"))["events"]) == 1
