// One round's boards. A director swaps players here before it starts, and enters results after.

/** @import { TournamentBoard } from "protocol" */
/** @import { Direct, Event } from "./event.js" */

import { button, classes, div, h, paragraph, refresh } from "../dom.js";
import { pointsText } from "../format.js";
import { shownName, t } from "../i18n.js";
import { showError } from "../notifications.js";
import { publicLink, roomPath } from "../routes.js";
import { openSharing } from "../sharing.js";
import { editButton, linkButton, nameButton, separated } from "../widgets.js";
import { boardText, isOpen, scoreText, seatText } from "./event.js";
import { createResultField, openResult, resultHint } from "./results.js";
import { createRows, tableRow } from "./rows.js";

/**
 * @param {import("../net/connection.js").Connection} connection
 * @param {Direct} direct
 */
export function createPairings(connection, direct) {
  const [title, rows, hint] = [h("h2"), createRows("pairings"), paragraph("muted screen-only")];
  const chooser = h("select", { "aria-label": t("tournament.rounds"), class: "screen-only" });
  const resting = paragraph("muted");
  const element = div("stack", div("heading", title, chooser), hint, rows.element, resting);
  /** @type {Event} */
  let latest;
  /** An earlier round that the viewer has chosen, or 0 for the last that is paired. */
  let chosen = 0;
  /** The first of two to swap. */
  let picked = "";
  /** @type {Map<string, HTMLElement>} These outlast their rows, to keep what is typed in them. */
  const fields = new Map();

  chooser.addEventListener("change", () => {
    chosen = (chooser.selectedIndex + 1) % latest.rounds.length;
    show(latest);
  });

  /** @param {string} name */
  function swapButton(name) {
    const pick = () => {
      if (picked && picked !== name)
        direct({ action: "swap", names: [picked, name] }).catch(showError);
      picked = picked ? "" : name;
      show(latest);
    };
    return button(shownName(name), pick, { class: "swap", "aria-pressed": `${picked === name}` });
  }

  /** @type {(room: string, name: string, key: string) => HTMLElement} */
  function seatLink(room, name, key) {
    const [path, label] = [`${roomPath(room)}#key=${key}`, t("direct.seat_link")];
    const title = `${label}: ${shownName(name)}`;
    const open = () =>
      openSharing(
        title,
        publicLink(path, connection.welcome),
        paragraph("muted", t("direct.about_seat_link")),
        linkButton(path, t("direct.play_here")),
      );
    return button(label, open, { class: "screen-only", "aria-label": title, "data-key": title });
  }

  /** @type {(round: number, number: number, board: TournamentBoard) => HTMLElement} */
  function resultField(round, number, { names }) {
    const key = `${round} ${number}`;
    const field =
      fields.get(key) ?? createResultField(latest, { round, board: number }, names.length, direct);
    fields.set(key, field);
    return field;
  }

  /** @param {Event} event */
  function show(event) {
    latest = event;
    const { rounds, byName, directs, seats } = event;
    const round = Math.min(chosen || Infinity, rounds.length);
    const [boards = [], hasStarted] = [rounds[round - 1], round <= event.round];
    const [maySwap, mayScore] = [directs && !hasStarted, directs && hasStarted];
    const isTyped = (/** @type {TournamentBoard} */ board) =>
      mayScore && isOpen(board) && !board.room;
    if (!maySwap || !byName.has(picked)) picked = "";
    const roundName = (/** @type {number} */ round) => t("tournament.round", { round });
    refresh(title, round ? roundName(round) : t("tournament.no_pairings"), " ", [
      !hasStarted && h("span", { class: "muted" }, t("tournament.not_started")),
    ]);
    refresh(
      chooser,
      rounds.map((_, at) => h("option", {}, roundName(at + 1))),
    );
    if (chooser.selectedIndex !== round - 1) chooser.selectedIndex = round - 1;
    chooser.hidden = rounds.length < 2;
    rows.element.hidden = !round;
    rows.element.classList.toggle("editable", mayScore);
    rows.element.classList.toggle("of-two", seats === 2);
    refresh(hint, maySwap && t("direct.about_swap"), boards.some(isTyped) && resultHint(event));

    const items = boards.map((board, index) => ({
      board: directs ? board : { ...board, keys: [] },
      place: { round, board: index + 1 },
      // With the points that each had before this round.
      players: board.names.map((name) => {
        const { player, scores } = byName.get(name) ?? {};
        const points = scores?.slice(0, round - 1).reduce((sum, one) => (sum ?? 0) + (one ?? 0), 0);
        return { name, player, points, isPicked: name === picked };
      }),
      style: classes({ own: board.names.includes(event.own?.name ?? "") }),
      mode: [maySwap, mayScore],
    }));
    const result = t("tournament.result");
    const headings = [
      "#",
      ...(seats > 2
        ? [t("lobby.players"), result]
        : [seatText(event, 0), result, seatText(event, 1)]),
      mayScore && h("span", { class: "visually-hidden" }, t("direct.edit")),
    ];
    rows.show(headings, items, ({ board, place, players, style }) => {
      const { room, ranks, keys, absent } = board;
      const sides = players.map(({ points, ...person }, seat) =>
        div(
          classes({ side: true, winner: ranks?.[seat] === 1 && ranks.some((rank) => rank > 1) }),
          maySwap && points != null ? swapButton(person.name) : nameButton(person),
          round > 1 && points != null && h("small", { class: "muted" }, `(${pointsText(points)})`),
          seats > 2 && ranks?.[seat] && h("small", {}, t("table.rank", { rank: ranks[seat] })),
          absent?.includes(seat) && h("small", { class: "error" }, t("tournament.absent")),
          room && keys?.[seat] && seatLink(room, person.name, keys[seat]),
        ),
      );
      const score = sides.length < 2 ? t("tournament.bye") : scoreText(board);
      const link = room && !absent?.length && { href: roomPath(room), "data-key": room };
      const outcome = isTyped(board)
        ? resultField(round, place.board, board)
        : link
          ? h(
              "a",
              { ...link, class: classes({ "screen-only": !score }) },
              score || t("lobby.watch"),
            )
          : score;
      if (!isTyped(board)) fields.delete(`${round} ${place.board}`);
      const edit = editButton(boardText(place), () => openResult(latest, place, direct));
      const middle = seats > 2 ? [div("sides", sides), outcome] : [sides[0], outcome, sides[1]];
      return tableRow(style, place.board, ...middle, mayScore && (sides.length > 1 ? edit : ""));
    });

    const paired = new Set(boards.flatMap(({ names }) => names));
    const left = event.standings.filter(({ name, withdrawn }) => !withdrawn && !paired.has(name));
    const names = left.map((one) => (maySwap ? swapButton(one.name) : nameButton(one)));
    refresh(
      resting,
      round > 0 && names.length > 0 && [`${t("tournament.not_paired")}: `, ...separated(names)],
    );
  }
  return { element, show, followLatest: () => (chosen = 0) };
}
