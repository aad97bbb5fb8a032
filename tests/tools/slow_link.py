"""Relays a free loopback port to a Unix socket, and delays every byte by half a round trip.

Usage: slow_link.py SOCKET SECONDS. Prints the port, and then "trip" for each round trip.

Trips are told by the protocol, since a busy client may pause in the middle of a pipeline. Its
messages are held until one ends the trip, so a client that waited sooner would get no answer.
"""

import asyncio
import sys

PROTOCOL_3 = b"\0\3"
SYNC, QUERY = b"S", b"Q"


async def read_sized(reader):
    size = await reader.readexactly(4)
    return size + await reader.readexactly(int.from_bytes(size, "big") - 4)


async def read_trips(reader):
    has_started = False
    while not has_started:
        message = await read_sized(reader)
        has_started = message[4:6] == PROTOCOL_3
        yield message
    held = b""
    while kind := await reader.read(1):
        held += kind + await read_sized(reader)
        if kind in (SYNC, QUERY):
            print("trip", flush=True)
            yield held
            held = b""
    yield held


async def read_answers(reader):
    while data := await reader.read(1 << 20):
        yield data


async def carry(pieces, writer, delay):
    loop = asyncio.get_running_loop()
    async for data in pieces:
        loop.call_later(delay, writer.write, data)
    loop.call_later(delay, writer.close)


async def relay(from_client, to_client):
    from_server, to_server = await asyncio.open_unix_connection(sys.argv[1])
    delay = float(sys.argv[2]) / 2
    await asyncio.gather(
        carry(read_trips(from_client), to_server, delay),
        carry(read_answers(from_server), to_client, delay),
        return_exceptions=True,
    )


async def main():
    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
