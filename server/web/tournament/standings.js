// The standings, the crosstable that adds each round's game to them, and the podium.

/** @import { Standing } from "protocol" */
/** @import { Direct, Event } from "./event.js" */

import { button, classes, div, h } from "../dom.js";
import { joinFacts, joinList, pointsText } from "../format.js";
import { nameOf, shownName, t } from "../i18n.js";
import { roomPath } from "../routes.js";
import { editButton, nameButton } from "../widgets.js";
import { openEntrant } from "./entrant.js";
import { hasColours, scoreText, seatText } from "./event.js";
import { createRows, tableRow } from "./rows.js";

/** One result renumbers cells all over a crosstable, so a long one is shown a part at a time. */
const LINES_AT_ONCE = 40;

/**
 * @param {Direct} direct
 * @param {boolean} isCrosstable
 * @param {AbortSignal} signal
 */
export function createStandings(direct, isCrosstable, signal) {
  const rows = createRows(isCrosstable ? "standings crosstable" : "standings");
  /** @type {Event} */
  let latest;
  let most = isCrosstable ? LINES_AT_ONCE : Infinity;
  const showUpTo = (/** @type {number} */ lines) => {
    most = lines;
    if (latest) show(latest);
  };
  const more = button(t("history.more"), () => showUpTo(most + LINES_AT_ONCE), {
    class: "screen-only",
  });
  addEventListener("beforeprint", () => more.hidden || showUpTo(Infinity), { signal });

  /** @param {Event} event */
  function show(event) {
    latest = event;
    const { round, standings, own, directs } = event;
    const [hasBegun, games] = [round > 0, isCrosstable && gamesByEntrant(event)];
    const hasDiscs = hasBegun && isCrosstable && Boolean(event.discs);
    const headings = [
      "#",
      t("leaders.player"),
      games && event.rounds.slice(0, round).map((_, at) => h("span", { class: "game" }, at + 1)),
      hasBegun && t("tournament.points"),
      hasBegun && t(`tournament.tiebreak.${event.tiebreak}`),
      hasDiscs && t("tournament.discs"),
      directs && h("span", { class: "visually-hidden" }, t("direct.edit")),
    ];
    rows.element.classList.toggle("editable", directs);
    const shown = standings.filter((entrant, index) => index < most || entrant === own);
    const items = shown.map((entrant) => ({
      entrant,
      // The crosstable names opponents by this, so no two may share it.
      place: hasBegun && !isCrosstable ? entrant.rank : event.byName.get(entrant.name)?.number,
      cells: games && entrant.scores.map((score, at) => cellOf(event, games, entrant, score, at)),
      style: classes({ own: entrant === own, muted: entrant.withdrawn }),
      directs,
    }));
    more.hidden = shown.length === standings.length;
    rows.show(headings, items, ({ entrant, place, cells, style }) =>
      tableRow(
        style,
        place,
        [
          nameButton(entrant),
          " ",
          h("small", { class: "muted" }, entrantNotes(entrant, directs || !hasBegun)),
        ],
        cells && cells.map(drawCell),
        hasBegun && h("strong", {}, pointsText(entrant.points)),
        hasBegun && entrant.tiebreak,
        hasDiscs && entrant.discs,
        directs && editButton(shownName(entrant.name), () => openEntrant(latest, entrant, direct)),
      ),
    );
  }
  return { element: div("stack", rows.element, more), show };
}

/** @type {(entrant: Standing, marksRealBoards: boolean) => string} */
function entrantNotes(entrant, marksRealBoards) {
  const { player, bot, engine, withdrawn, country, rounds_off = [], scores } = entrant;
  const rounds = joinList(rounds_off.filter((round) => round > scores.length).map(String));
  return joinFacts(
    country,
    bot
      ? nameOf(bot)
      : engine
        ? nameOf("engine")
        : !player && marksRealBoards && t("tournament.real_board"),
    withdrawn && t("tournament.withdrawn"),
    rounds && t("tournament.rounds_off", { rounds }),
  );
}

/** @param {Event} event Gives, for each round, the board of each name. */
const gamesByEntrant = ({ rounds }) =>
  rounds.map(
    (boards) => new Map(boards.flatMap((board) => board.names.map((name) => [name, board]))),
  );

/**
 * @param {Event} event
 * @param {ReturnType<typeof gamesByEntrant>} games
 * @param {Standing} entrant
 * @param {number | null} score
 * @param {number} index The round's.
 */
function cellOf(event, games, { name }, score, index) {
  const board = games[index].get(name);
  const [seat, others] = [
    board?.names.indexOf(name) ?? 0,
    board?.names.filter((one) => one !== name),
  ];
  const points = score == null ? "…" : pointsText(score);
  const round = t("tournament.round", { round: index + 1 });
  if (!board || !others?.length) {
    const why = board ? t("tournament.bye") : t("tournament.not_paired");
    return { points, note: board ? why : "–", title: joinFacts(round, why) };
  }
  const isForfeit = board.absent?.length && (others.length < 2 || board.absent.includes(seat));
  const against = t("tournament.against", { names: joinList(others.map(shownName)) });
  return {
    points: isForfeit ? (score ? "+" : "−") : points,
    note: others.length > 1 ? "" : event.byName.get(others[0])?.number,
    colour: hasColours(event) && ["black", "white"][seat],
    title: joinFacts(
      round,
      seatText(event, seat),
      against,
      isForfeit ? t("reason.forfeit") : scoreText(board),
    ),
    room: !isForfeit && board.room,
  };
}

/** @param {ReturnType<typeof cellOf>} cell */
function drawCell({ points, note, colour, title, room }) {
  const attributes = { class: "game", title, "aria-label": `${points} ${note} · ${title}` };
  const text = [h("b", {}, points), " ", h("small", { class: colour }, note)];
  return room
    ? h("a", { ...attributes, href: roomPath(room), "data-key": title }, text)
    : h("span", { ...attributes, role: "img" }, text);
}

/** Where more than this share the first three ranks, the standings show the rest. */
const PODIUM_PLACES = 5;

/** @param {Event} event */
export function podium({ standings, status, round }) {
  const best = standings.slice(0, PODIUM_PLACES).filter(({ rank }) => rank <= 3);
  const step = (/** @type {Standing} */ { rank, name, points }) =>
    h(
      "li",
      { "data-rank": rank },
      h("strong", {}, nameButton({ name })),
      h("p", {}, h("b", {}, rank), t("series.short_points", { points: pointsText(points) })),
    );
  return status === "finished" && round > 0 && best.map(step);
}
