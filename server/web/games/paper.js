/** @import { PaperView, State } from "protocol" */
/** @import { Cell } from "./grid.js" */

import { animate, button, fill, h, svg } from "../dom.js";
import { find, nameOf, said, t } from "../i18n.js";
import { at, createGrid, ruling } from "./grid.js";
import { crate, plane, playerSprite } from "./props.js";

const WAYS = [
  { way: "n", arrow: "↑", key: "ArrowUp", dx: 0, dy: -1 },
  { way: "e", arrow: "→", key: "ArrowRight", dx: 1, dy: 0 },
  { way: "s", arrow: "↓", key: "ArrowDown", dx: 0, dy: 1 },
  { way: "w", arrow: "←", key: "ArrowLeft", dx: -1, dy: 0 },
];

const viewOf = (/** @type {State} */ state) => /** @type {PaperView} */ (state.view);

/**
 * @param {string} move
 * @param {(way: string) => string | undefined} wayName
 */
function phrase(move, wayName) {
  const [verb, way] = move.split(":");
  return find(`paper.action.${verb}`, { direction: wayName(way) }) ?? move;
}

const spoken = (/** @type {string} */ move) =>
  phrase(move, (way) => find(`paper.direction.${way}`));

/** @type {import("./index.js").Drawing} */
export const paper = {
  spoken,
  written: (move) => phrase(move, (name) => WAYS.find(({ way }) => way === name)?.arrow),

  badge(state) {
    const { points } = viewOf(state);
    return h(
      "span",
      { class: "badge points", role: "img", "aria-label": t("table.paper.points", { points }) },
      points,
    );
  },

  standing(state) {
    const { points, level, levels, turn, turns } = viewOf(state);
    return t("paper.progress", { points, level, levels, turn, turns });
  },

  remark(state) {
    const { message, goal, stays } = viewOf(state);
    const progress = goal && message?.key !== "paper.lucky" && t("paper.goal_at", { goal, stays });
    return [message && said(message), progress].filter(Boolean).join(" ");
  },

  create({ play, until }) {
    /** @type {string[]} */
    let legal = [];
    /** @param {string[]} moves Plays the first of these that is legal. */
    const attempt = (...moves) =>
      moves
        .filter((move) => legal.includes(move))
        .slice(0, 1)
        .forEach(play);
    const goOrLook = (/** @type {string} */ way) => [`look:${way}`, `move:${way}`];
    const controls = [
      pad(t("paper.go_or_look"), goOrLook, attempt),
      pad(t("paper.strike"), (way) => [`strike:${way}`], attempt),
    ];
    const stay = button(t("paper.action.stay"), () => attempt("stay"));
    const pads = h("div", { class: "pads" }, controls[0].element, stay, controls[1].element);
    const floor = h("div");

    /** @param {KeyboardEvent} press */
    const onKey = (press) => {
      const isTaken =
        press.target instanceof Element &&
        press.target.closest("input, dialog, .cells, .moves, .chat");
      const { way } = WAYS.find(({ key }) => key === press.key) ?? {};
      if (isTaken || press.altKey || press.metaKey || !legal.length || !(way || press.key === "."))
        return;
      press.preventDefault();
      attempt(...(!way ? ["stay"] : press.shiftKey ? [`strike:${way}`] : goOrLook(way)));
    };
    document.addEventListener("keydown", onKey, { signal: until });

    /** @type {ReturnType<typeof createLevel> | undefined} */
    let level;
    /**
     * @param {State} state
     * @param {State} [last]
     */
    function show(state, last) {
      const [view, before] = [viewOf(state), last && viewOf(last)];
      legal = state.legal;
      if (!level || view.level !== before?.level) {
        level = createLevel(view.grid.length, (way) =>
          attempt(...(way ? goOrLook(way) : ["stay"])),
        );
        fill(floor, level.element);
        level.show(view);
      } else if (state.ply !== last?.ply) level.show(view, before);
      pads.hidden = state.you == null;
      controls.forEach((control) => control.show(legal));
      stay.setAttribute("aria-disabled", `${!legal.includes("stay")}`);
    }
    return { element: h("div", { class: "chase" }, floor, pads), show };
  },
};

/**
 * Four arrows round a caption.
 * @param {string} caption
 * @param {(way: string) => string[]} movesFor
 * @param {(...moves: string[]) => void} attempt
 */
function pad(caption, movesFor, attempt) {
  const arrows = WAYS.map(({ way, arrow }) =>
    button(arrow, () => attempt(...movesFor(way)), { class: way }),
  );
  return {
    element: h(
      "div",
      { class: "pad", role: "group", "aria-label": caption },
      h("span", {}, caption),
      arrows,
    ),
    /** @param {string[]} legal */
    show(legal) {
      for (const [index, { way }] of WAYS.entries()) {
        const move = movesFor(way).find((move) => legal.includes(move));
        arrows[index].setAttribute("aria-disabled", `${!move}`);
        arrows[index].setAttribute("aria-label", spoken(move ?? movesFor(way).at(-1) ?? ""));
      }
    },
  };
}

/**
 * @param {number} side
 * @param {(way?: string) => void} touch A neighbour's way, or none for the player's own cell.
 */
function createLevel(side, touch) {
  /** @type {Cell | undefined} */
  let player;
  const wayTo = (/** @type {Cell} */ { x, y }) =>
    WAYS.find(({ dx, dy }) => player?.x === x - dx && player.y === y - dy)?.way;
  const isInReach = (/** @type {Cell} */ cell) => cell === player || Boolean(wayTo(cell));
  const shape = { kind: "floor", label: nameOf("paper"), side, margin: side / 20 };
  const grid = createGrid(shape, (cell) => isInReach(cell) && touch(wayTo(cell)));
  const things = svg("g");
  grid.picture.append(
    svg("rect", { class: "cloth", width: side, height: side }),
    ruling(side),
    things,
  );
  const cellNamed = (/** @type {unknown} */ wanted) =>
    grid.cells.find(({ name }) => name === wanted);

  /**
   * @param {PaperView} view
   * @param {PaperView} [before]
   */
  function show(view, before) {
    const signAt = (/** @type {Cell} */ { x, y }) => view.grid[y][x];
    const [goal, cameFrom] = [cellNamed(view.goal), player];
    player = grid.cells.find((cell) => signAt(cell) === "@");
    const papers = view.papers.map(({ at: point, heading }, index) => {
      const from = before?.papers.length === view.papers.length ? before.papers[index].at : point;
      return glide(
        cellNamed(from),
        cellNamed(point),
        plane(WAYS.findIndex(({ way }) => way === heading)),
      );
    });
    const boxes = grid.cells
      .filter((cell) => "#=".includes(signAt(cell)))
      .map((cell) => at(cell, crate(signAt(cell) === "=")));
    const target =
      goal &&
      at(goal, svg("circle", { class: "goal", r: 0.43 }), svg("circle", { class: "goal", r: 0.2 }));
    fill(things, target, boxes, papers, glide(cameFrom, player, playerSprite()));

    const names = { "@": t("seat.you"), "#": t("paper.box"), "=": t("paper.opened_box") };
    grid.label((cell) => {
      const heading = view.papers.find((one) => one.at === cell.name)?.heading;
      const thing = heading
        ? t("paper.paper", { direction: find(`paper.direction.${heading}`) })
        : Reflect.get(names, signAt(cell));
      return {
        facts: [thing ?? t("board.empty"), cell === goal && t("paper.goal_cell")],
        playable: isInReach(cell),
      };
    });
  }
  return { element: grid.element, show };
}

/**
 * @param {Cell | undefined} from
 * @param {Cell | undefined} to
 * @param {Element} picture
 */
function glide(from, to, picture) {
  if (!to) return undefined;
  const moving = svg("g", {}, picture);
  if (from)
    animate(
      moving,
      [{ transform: `translate(${from.x - to.x}px, ${from.y - to.y}px)` }, { transform: "none" }],
      160,
    );
  return at(to, moving);
}
