/** @import { GomokuView, State } from "protocol" */
/** @import { Cell } from "./grid.js" */

import { fill, paragraph, svg } from "../dom.js";
import { nameOf, t } from "../i18n.js";
import { isSamePosition } from "../state.js";
import { at, createGrid, gridLines } from "./grid.js";
import { colourName, lastPlaced, stone, stoneBadge } from "./pieces.js";

const SIDE = 15;
const RADIUS = 0.46;
const STARS = [
  [3, 3],
  [3, 11],
  [7, 7],
  [11, 3],
  [11, 11],
];

const viewOf = (/** @type {State} */ state) => /** @type {GomokuView} */ (state.view);
const choiceName = (/** @type {string} */ move) =>
  ({ black: t("table.swap2.black"), white: t("table.swap2.white"), two: t("table.swap2.two") })[
    move
  ] ?? move;

/** @type {(state: State, seat: number) => "x" | "o" | undefined} */
function signOf(state, seat) {
  const { black } = viewOf(state);
  return black == null ? undefined : seat === black ? "x" : "o";
}

/** @type {import("./index.js").Renderer} */
export const gomoku = {
  written: choiceName,
  spoken: choiceName,

  choices: ({ legal }) => legal.filter((move) => !/\d/.test(move)),

  badge(state, seat) {
    const sign = signOf(state, seat);
    return sign && stoneBadge(sign);
  },

  colour(state, seat) {
    const sign = signOf(state, seat);
    return sign && colourName(sign);
  },

  comment(state) {
    const { black, next } = viewOf(state);
    if (black != null) return undefined;
    return next
      ? t("gomoku.opening", { colour: colourName(next === "black" ? "x" : "o") })
      : t("gomoku.choosing");
  },

  create({ play }) {
    /** @type {State | undefined} */
    let shown;
    /**
     * A point is smaller than a fingertip, so the first tap only aims.
     * @type {Cell | undefined}
     */
    let aim;
    const shape = {
      kind: "gomoku",
      label: nameOf("gomoku"),
      side: SIDE,
      margin: 0.55,
      rowsFromBottom: true,
    };
    const grid = createGrid(shape, (cell, byTouch) => {
      if (!shown?.legal.length) return;
      const isLegal = shown.legal.includes(cell.name);
      const onlyAims = isLegal && byTouch && aim !== cell;
      aim = onlyAims ? cell : undefined;
      showAim(shown);
      // A forbidden point is sent too, so that the server says which rule forbids it.
      if (!onlyAims && (isLegal || viewOf(shown).forbidden.includes(cell.name))) play(cell.name);
    });
    const [crosshair, stones] = [svg("g", { class: "aim" }), svg("g")];
    const tip = paragraph("tip");
    const stars = STARS.map(([x, y]) => at({ x, y }, svg("circle", { class: "star", r: 0.1 })));
    grid.picture.append(gridLines(SIDE, 0.5), ...stars, stones, crosshair);
    grid.element.append(tip);

    /** @param {State} state */
    function showAim(state) {
      const cross =
        aim && svg("path", { d: `M.5 ${aim.y + 0.5}h${SIDE - 1}M${aim.x + 0.5} .5v${SIDE - 1}` });
      fill(
        crosshair,
        cross,
        aim && at(aim, stone(viewOf(state).next === "white" ? "o" : "x", RADIUS)),
      );
      fill(tip, aim && t("gomoku.tap_again", { point: aim.name }));
      tip.classList.toggle("low", aim !== undefined && aim.y < SIDE / 2);
    }

    /** @param {State} state */
    function show(state) {
      const [{ board, forbidden, line, next }, newest] = [viewOf(state), lastPlaced(state)];
      if (!isSamePosition(state, shown) || !state.legal.length) aim = undefined;
      shown = state;
      grid.element.dataset.next = next ?? "";
      const winning = grid.cells.filter(({ name }) => line.includes(name));
      /** @param {Cell} cell */
      const draw = (cell) => {
        const sign = board[cell.y][cell.x];
        if (sign !== ".")
          return at(
            cell,
            stone(sign, RADIUS),
            cell.name === newest && svg("circle", { class: "newest", r: 0.15 }),
          );
        return (
          forbidden.includes(cell.name) &&
          at(cell, svg("path", { class: "foul", d: "M-.2-.2l.4.4m0-.4-.4.4" }))
        );
      };
      const points = winning.map(({ x, y }) => `${x + 0.5},${y + 0.5}`).join(" ");
      fill(stones, grid.cells.map(draw), svg("polyline", { class: "winning", points }));
      showAim(state);
      grid.label(({ name, x, y }) => ({
        facts: [
          colourName(board[y][x]),
          name === newest && t("board.last"),
          forbidden.includes(name) && t("gomoku.foul"),
          line.includes(name) && t("gomoku.winning"),
        ],
        playable: state.legal.includes(name),
      }));
    }
    return { element: grid.element, show };
  },
};
