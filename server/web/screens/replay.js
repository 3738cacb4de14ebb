// A finished game, a position at a time.

/** @import { Replay, State } from "protocol" */
/** @import { App } from "../main.js" */

import { button, classes, fill, h, refresh } from "../dom.js";
import { pointOut } from "../games/grid.js";
import { drawingOf, writtenMove } from "../games/index.js";
import { t } from "../i18n.js";
import { download } from "../net/api.js";
import { Refusal } from "../net/connection.js";
import { choose, complain } from "../notices.js";
import { createReview } from "../replay/review.js";
import { createStepper } from "../replay/stepper.js";
import { relabel, replayPath } from "../site.js";
import { roomHeading } from "../table/heading.js";
import { createPlates } from "../table/plates.js";
import { errorPage } from "../widgets.js";
import { nameAt, verdict } from "../wording.js";
import { openNewGame } from "./new-game.js";

/**
 * @param {App} app
 * @param {string} room
 * @param {number} ply
 */
export function replayScreen(app, room, ply) {
  const page = h("div");
  /** @param {unknown} error */
  const lost = (error) => {
    if (error instanceof Refusal && !error.sent) return;
    fill(page, errorPage(error));
  };
  const ask = () => app.connection.ask({ type: "replay", room }).catch(lost);
  app.connection.listen((news) => {
    if (news.type === "replay" && !page.childElementCount) fill(page, replayer(app, news, ply));
  }, app.until);
  app.connection.nowAndOnReconnect(() => page.childElementCount || ask(), app.until);
  return page;
}

/**
 * The game as a spectator saw it after so many moves, but with the hands open.
 * @param {Replay} replay
 * @param {number} ply
 * @returns {State}
 */
function stateAt({ end, views }, ply) {
  const seats = end.seats.map((seat) => seat && { ...seat, connected: true, resigned: false });
  const last = { ...end, seats, view: views[ply] };
  if (ply === end.ply) return last;
  const [moves, movers] = [end.moves.slice(0, ply), end.movers?.slice(0, ply)];
  return {
    ...last,
    ply,
    moves,
    movers,
    turn: end.movers?.[ply],
    status: "playing",
    result: null,
    clock: null,
  };
}

/**
 * @param {App} app
 * @param {Replay} replay
 * @param {number} first
 */
function replayer(app, replay, first) {
  const { end, formats } = replay;
  const drawing = drawingOf(end.game);
  const info = app.games.find((info) => info.game === end.game && info.board_game);
  const plates = createPlates(end.seats.length, drawing, app.until);
  plates.elements.forEach((plate, seat) => (plate.dataset.side = `${seat}`));
  const field = drawing.create({ play: () => {}, plates: plates.elements, until: app.until });
  const stepper = createStepper(end.ply, show, app.until);
  const review = info && createReview(app, end, stepper.goTo, () => show(stepper.ply));
  const written = (/** @type {string} */ move) => writtenMove(drawing, move);
  const moves = end.moves.map((move, at) => button(written(move), () => stepper.goTo(at + 1)));
  const list = h(
    "ol",
    { class: "moves", "aria-label": t("table.moves") },
    moves.map((move) => h("li", {}, move)),
  );
  const [status, hands] = [h("div", { class: "status" }), h("div", { class: "panel hands" })];

  const save = () =>
    choose(
      t("replay.save_as"),
      formats.map((format) => [
        format.toUpperCase(),
        () => download(end.room, format, stepper.ply).catch(complain),
      ]),
    );
  const playOn = () => {
    const seat = end.movers?.[stepper.ply] ?? 1 - (end.movers?.at(-1) ?? 1);
    if (info)
      openNewGame(app, info, { rules: end.rules, moves: end.moves.slice(0, stepper.ply), seat });
  };
  const actions = h(
    "div",
    { class: "row" },
    info && button(t("replay.play_on"), playOn),
    button(t("replay.save"), save),
  );

  /** @type {State | undefined} */
  let last;
  /** @param {number} ply */
  function show(ply) {
    const [state, mistake] = [stateAt(replay, ply), review?.mistakeAt(ply - 1)];
    plates.show(state, false);
    field.show(state, last);
    pointOut(field.element, mistake?.better);
    review?.show(ply);
    const played =
      ply > 0 &&
      t("announce.played", {
        name: nameAt(end, end.movers?.[ply - 1] ?? 0),
        move: written(end.moves[ply - 1]),
      });
    const { headline, how } = state.result
      ? verdict(state, state.result, null)
      : { headline: t("replay.step", { ply, last: end.ply }), how: played };
    const remark =
      mistake &&
      t("review.better", {
        grade: t(`review.severity.${mistake.severity}`),
        better: mistake.better,
      });
    refresh(
      status,
      h("h2", {}, headline),
      h("p", { role: "status" }, [how, remark].filter(Boolean).join(" ")),
    );
    for (const [at, move] of moves.entries()) {
      move.className = review?.mistakeAt(at)?.severity ?? "";
      if (at === ply - 1) move.setAttribute("aria-current", "step");
      else move.removeAttribute("aria-current");
    }
    if (ply !== last?.ply) {
      list.scrollTop = (moves[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
      relabel(replayPath(end.room, ply));
    }
    const open = drawing.hands?.(state) ?? [];
    refresh(
      hands,
      open.map((cards, seat) => h("p", {}, h("strong", {}, nameAt(end, seat)), cards)),
    );
    hands.hidden = !open.length;
    last = state;
  }
  // Once it is on the page, where the list can be scrolled.
  queueMicrotask(() => stepper.goTo(first));

  return h(
    "div",
    { class: classes({ table: true, replay: true, wide: drawing.seatsPlayers }) },
    h("div", { class: "stage" }, field.element),
    drawing.seatsPlayers ? [] : plates.elements,
    h("div", { class: "panel prompt" }, status, stepper.element, actions),
    h("div", { class: "panel about" }, h("div", {}, roomHeading(end)), list),
    review?.element ?? hands,
  );
}
