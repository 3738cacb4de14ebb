// A room's states: the next one from an update, an earlier one, and whether two show the same position.

/** @import { State, Update } from "protocol" */

/**
 * @param {Update} update
 * @param {State} last
 * @param {string[]} lastLegal The last `legal` that was not empty since the last whole state.
 * @returns {State}
 */
export function applyUpdate(update, last, lastLegal) {
  const { rev, ply, moves = [] } = update;
  const movers = update.movers ?? moves.map(() => last.turn ?? 0);
  const turn = moves.length ? (movers[movers.length - 1] + 1) % last.seats.length : last.turn;
  const rest = [...lastLegal];
  const legal = (update.legal ?? []).flatMap((step) => {
    if (typeof step === "string") return step.split(" ");
    const run = rest.splice(0, Math.abs(step));
    return step > 0 ? run : [];
  });
  const view = { ...last.view, ...update.view };
  if (update.board && "board" in view) view.board = withCells(view.board, update.board);
  return {
    ...last,
    ...{ rev, ply, turn, legal, view },
    moves: [...last.moves, ...moves],
    movers: [...(last.movers ?? []), ...movers],
    clock: last.clock && { ...last.clock, left_ms: update.clock ?? last.clock.left_ms },
    ...update.set,
  };
}

/**
 * @param {string[]} rows
 * @param {Record<string, number[] | undefined>} changed
 */
function withCells(rows, changed) {
  const [cells, width] = [[...rows.join("")], rows[0].length];
  for (const [symbol, numbers = []] of Object.entries(changed))
    for (const number of numbers) cells[number] = symbol;
  return rows.map((_, row) => cells.slice(row * width, (row + 1) * width).join(""));
}

/**
 * Whether two states of a room have the same position. After a takeback, the ply alone does not tell.
 * @type {(one: State, other?: State) => boolean}
 */
export const isSamePosition = (one, other) =>
  one.ply === other?.ply && sharedPlies(one.moves, other.moves) === one.ply;

/** @type {(one: string[], other: string[]) => number} For how many moves two lines agree. */
export function sharedPlies(one, other) {
  const first = one.findIndex((move, ply) => move !== other[ply]);
  return first < 0 ? one.length : first;
}

/**
 * The room as it was at an earlier ply, with no move to make.
 * @param {State} state
 * @param {number} ply
 * @param {State["view"]} view The position after so many moves.
 * @returns {State}
 */
export function stateAt(state, ply, view) {
  return {
    ...state,
    ...{ ply, view, legal: [], status: "playing", result: null, clock: null },
    moves: state.moves.slice(0, ply),
    movers: state.movers?.slice(0, ply),
    turn: state.movers?.[ply],
  };
}
