"""Relays a free loopback port to a Unix socket, and delays every byte by half a round trip.

Usage: slow_link.py SOCKET SECONDS. Prints the port, and then "trip" whenever the client speaks
first or again after an answer.
"""

import asyncio
import sys


async def carry(reader, writer, delay, on_bytes):
    loop = asyncio.get_running_loop()
    while data := await reader.read(1 << 20):
        on_bytes()
        loop.call_later(delay, writer.write, data)
    loop.call_later(delay, writer.close)


async def relay(from_client, to_client):
    from_server, to_server = await asyncio.open_unix_connection(sys.argv[1])
    delay = float(sys.argv[2]) / 2
    answered = True

    def note_question():
        nonlocal answered
        if answered:
            print("trip", flush=True)
        answered = False

    def note_answer():
        nonlocal answered
        answered = True

    await asyncio.gather(
        carry(from_client, to_server, delay, note_question),
        carry(from_server, to_client, delay, note_answer),
        return_exceptions=True,
    )


async def main():
    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
