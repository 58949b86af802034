"""A small bot: it posts one turn, then prints what happens in the campaign.

RELATO_TOKEN=... python bot.py https://relato.example CAMPAIGN SCENE "A crow lands on the gate."
"""

import asyncio
import os
import sys
import uuid

import aiohttp


async def main(server: str, campaign: str, scene: str, text: str) -> None:
    base = f"{server}/api/v1/campaigns/{campaign}"
    headers = {"Authorization": f"Bearer {os.environ['RELATO_TOKEN']}"}
    async with aiohttp.ClientSession(headers=headers) as http:
        # If the reply is lost, sending the same id again posts nothing twice.
        command = {"type": "post_turn", "id": str(uuid.uuid4()), "scene": scene, "text": text}
        async with http.post(f"{base}/commands", json=command) as response:
            reply = await response.json()
            if not response.ok:
                sys.exit(reply["detail"])
        seen = reply["seq"]
        print(f"Posted as event {seen}", flush=True)

        while True:
            try:
                async with http.ws_connect(f"{base}/ws", params={"after": seen}, max_msg_size=0) as socket:
                    async for message in socket:
                        for event in message.json().get("events", []):
                            seen = event["seq"]
                            print(seen, event["summary"], event["text"] or "", flush=True)
            except aiohttp.WSServerHandshakeError as refusal:
                if refusal.status in (401, 404):
                    sys.exit("This account is no longer at the table.")
            except aiohttp.ClientConnectionError:
                pass
            await asyncio.sleep(1)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
