"""usage: client.py MODE CALLS SERVER...

Drives a server with the protocol's own SDK. CALLS is a JSON list of [tool, arguments]. Prints what came back, as JSON.
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(mode: str, calls: str, program: str, *arguments: str) -> None:
    server = StdioServerParameters(command=program, args=list(arguments), env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(name, given) for name, given in json.loads(calls)]
    seen = {
        "read_only": [tool.name for tool in tools if tool.annotations.read_only_hint],
        "results": [{"text": result.content[0].text, "failed": result.is_error} for result in results],
    }
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
