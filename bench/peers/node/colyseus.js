// An authoritative gomoku room on Colyseus. With the argument `no-pings`, it sends none.

/** @import { Client } from "@colyseus/core" */

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { POINTS, isFree, wins } from "./gomoku.js";

const State = schema({ board: t.array("uint8"), ply: t.uint8(), isOver: t.boolean() }, "State");

class Gomoku extends Room {
  /** @type {string[]} */
  seats = [];

  onCreate() {
    // Each move is sent at once. `null` would start a timer of 60 Hz for every room.
    this.patchRate = 3_600_000;
    this.state = new State({ ply: 0, isOver: false });
    this.state.board.push(...Array(POINTS).fill(0));
    this.broadcastPatch();
    this.onMessage("move", (client, point) => this.play(client, point));
  }

  /** @param {Client} client */
  onJoin(client) {
    if (this.seats.length < 2) this.seats.push(client.sessionId);
  }

  /**
   * @param {Client} client
   * @param {number} point
   */
  play(client, point) {
    const { state } = this;
    const seat = state.ply % 2;
    if (state.isOver || this.seats[seat] !== client.sessionId || !isFree(state.board, point)) {
      return client.error(400, "illegal move");
    }
    state.board[point] = seat + 1;
    state.ply++;
    if (wins(state.board, point)) {
      state.isOver = true;
      this.broadcast("over", seat);
    }
    this.broadcastPatch();
  }
}

const transport = new WebSocketTransport(process.argv[2] === "no-pings" ? { pingInterval: 0 } : {});
const server = new Server({ transport, greet: false });
server.define("gomoku", Gomoku);
await server.listen(0, "127.0.0.1", 4096);
console.log(`listening on http://127.0.0.1:${transport.server.address().port}`);
