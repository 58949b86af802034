import asyncio
import inspect


async def eventually(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not (await met if inspect.isawaitable(met := condition()) else met):
            await asyncio.sleep(0.01)
