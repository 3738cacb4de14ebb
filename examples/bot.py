"""Plays one game of anything, at random: python3 bot.py ws://127.0.0.1:7777/ws Mars"""

import json
import random
import sys
from typing import Any

from websockets.sync.client import connect


def choose(state: dict[str, Any]) -> str:
    """Your bot goes here. The position is in state["view"]."""
    legal: list[str] = state["legal"]
    return random.choice(legal)


def play(url: str, room: str) -> None:
    with connect(url) as socket:
        socket.send(json.dumps({"type": "hello", "protocol": 1}))
        socket.send(json.dumps({"type": "join", "room": room, "engine": True}))
        answered = None
        for message in map(json.loads, socket):
            if message["type"] == "error":
                sys.exit(message["message"])
            if message["type"] != "state":
                continue
            if message["result"]:
                print("seat", message["you"], "ranks", message["result"]["ranks"])
                return
            # A position comes again when, say, a spectator arrives.
            if message["legal"] and message["ply"] != answered:
                answered = message["ply"]
                move = {"room": message["room"], "ply": answered, "move": choose(message)}
                socket.send(json.dumps({"type": "move", **move}))


if __name__ == "__main__":
    play(*sys.argv[1:])
