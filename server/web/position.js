/** @import { State } from "protocol" */

/**
 * Whether two states of a room have the same position. After a takeback, the ply alone does not tell.
 * @type {(one: State, other?: State) => boolean}
 */
export const isSamePosition = (one, other) =>
  one.ply === other?.ply && one.moves.every((move, ply) => move === other.moves[ply]);
