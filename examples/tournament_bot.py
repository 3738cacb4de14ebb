"""Plays a whole tournament: python3 tournament_bot.py ws://127.0.0.1:7777/ws CODE NAME"""

import json
import sys
import time
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from bot import choose


def play(socket: ClientConnection, code: str, me: dict[str, str]) -> str:
    """Plays until the end, and tells the place. `me` gains the token that signs in again."""

    def send(kind: str, **fields: object) -> None:
        socket.send(json.dumps({"type": kind, **fields}))

    send("hello", protocol=1, **me)
    player = own = joined = answered = None
    for message in map(json.loads, socket):
        match message["type"]:
            case "welcome":
                player, me["token"] = message["player"], message["token"]
                send("watch_tournament", tournament=code)
            case "tournament":
                was_entered = own is not None
                own = next((it for it in message["standings"] if it.get("player") == player), None)
                if not own and not was_entered:
                    send("join_tournament", tournament=code, engine=True)
                elif not own or own.get("withdrawn"):
                    sys.exit("withdrawn")
                elif message["status"] == "finished":
                    return f"rank {own['rank']} of {message['entrants']}, points {own['points']}"
                elif (room := own_room(message, own["name"])) and room != joined:
                    joined = room
                    send("join", room=room, engine=True)
            case "state" if message["result"]:
                send("leave", room=message["room"])
            case "state" if message["legal"] and answered != (message["room"], message["ply"]):
                answered = message["room"], message["ply"]
                send("move", room=message["room"], ply=message["ply"], move=choose(message))
            case "error" if message["code"] in ("rate_limited", "unavailable"):
                # A new connection asks for everything again.
                time.sleep(message.get("retry_ms", 0) / 1000)
                break
            # Later ones come from a room that closed while a request was on its way.
            case "error" if not joined:
                sys.exit(message["message"])
    raise ConnectionError


def own_room(tournament: dict[str, Any], name: str) -> str | None:
    """The room of this entrant's game, until that has a result."""
    boards = (board for boards in tournament["rounds"] for board in boards if "ranks" not in board)
    return next((it["room"] for it in boards if name in it["names"] and "room" in it), None)


def main(url: str, code: str, name: str) -> None:
    me = {"name": name}
    while True:
        try:
            with connect(url, max_size=None) as socket:
                return print(play(socket, code, me))
        except (OSError, WebSocketException):
            if "token" not in me:
                raise
            time.sleep(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
