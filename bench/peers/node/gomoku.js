// Freestyle gomoku on a flat array, in which 0 is empty and a stone is its seat plus one.

const SIDE = 15;
const AXES = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

export const POINTS = SIDE * SIDE;

/**
 * @param {ArrayLike<number>} board
 * @param {unknown} point
 */
export function isFree(board, point) {
  return Number.isInteger(point) && board[Number(point)] === 0;
}

/**
 * Whether the stone on `point` is part of a five.
 * @param {ArrayLike<number>} board
 * @param {number} point
 */
export function wins(board, point) {
  /** @type {(across: number, up: number) => number} */
  const run = (across, up) => {
    for (let steps = 1; ; steps++) {
      const [column, row] = [
        (point % SIDE) + across * steps,
        Math.floor(point / SIDE) + up * steps,
      ];
      const isInside = column >= 0 && column < SIDE && row >= 0 && row < SIDE;
      if (!isInside || board[row * SIDE + column] !== board[point]) return steps - 1;
    }
  };
  return AXES.some(([across, up]) => run(across, up) + run(-across, -up) >= 4);
}
