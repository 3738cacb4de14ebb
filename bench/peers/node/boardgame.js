// An authoritative gomoku room on boardgame.io.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Server } from "boardgame.io/dist/cjs/server.js";

import { POINTS, isFree, wins } from "./gomoku.js";

const gomoku = {
  name: "gomoku",
  disableUndo: true,
  setup: () => ({ board: Array(POINTS).fill(0), last: -1 }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    /** @type {(context: {G: {board: number[], last: number}, playerID: string}, point: number) => unknown} */
    place({ G, playerID }, point) {
      if (!isFree(G.board, point)) return INVALID_MOVE;
      G.board[point] = Number(playerID) + 1;
      G.last = point;
    },
  },
  /** @param {{G: {board: number[], last: number}}} context */
  endIf: ({ G }) =>
    G.last >= 0 && wins(G.board, G.last) ? { winner: G.board[G.last] - 1 } : undefined,
};

// A bare port would take every interface. This goes to Node's `listen` as it is.
const port = { port: 0, host: "127.0.0.1", backlog: 4096 };
const { appServer } = await Server({ games: [gomoku], origins: false }).run({ port });
console.log(`listening on http://127.0.0.1:${appServer.address().port}`);
