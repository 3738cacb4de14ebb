// What is happening at the table, and what the person can do about it besides moving.

/** @import { Offer, State } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../net/visit.js" */
/** @typedef {{headline: string, detail?: string, buttons?: Child[]}} Prompt */

import { button } from "../dom.js";
import { drawingOf } from "../games/index.js";
import { find, t } from "../i18n.js";
import { choose } from "../notices.js";
import { replayPath, roomPath } from "../site.js";
import { linkButton, lobbyLink } from "../widgets.js";
import { nameAt, verdict } from "../wording.js";

/**
 * @param {State} state
 * @param {Visit} visit
 * @param {boolean} isBoardGame
 * @returns {Prompt}
 */
export function promptFor(state, visit, isBoardGame) {
  const { room, you, turn, result, seats, offers = [] } = state;
  const own = offers.find(({ seat }) => seat === you);
  const theirs =
    you == null || visit.isShared ? undefined : offers.find(({ kind }) => kind !== own?.kind);
  /** @type {(label: string, type: "offer" | "decline", kind: Offer["kind"], style?: string) => HTMLElement} */
  const propose = (label, type, kind, style) =>
    button(label, () => visit.ask({ type, room, kind }), { class: style });
  const remark = drawingOf(state.game).remark?.(state);

  /** @type {Prompt} */
  const prompt = { headline: "", detail: remark };
  if (result) {
    const { headline, how } = verdict(state, result, visit.isShared ? null : (you ?? null));
    const replay = linkButton(replayPath(room), t("replay.open"));
    const again = state.next_room
      ? linkButton(roomPath(state.next_room), t("offer.to_rematch"))
      : you != null &&
        (result.ranks.length > 0 || state.ply > 0) &&
        propose(t("offer.ask_rematch"), "offer", "rematch", "primary");
    Object.assign(prompt, { headline, detail: how, buttons: [again, replay, lobbyLink()] });
  } else {
    const isYours = state.legal.length > 0 && !visit.isShared;
    prompt.headline = isYours
      ? t("headline.your_turn")
      : t("headline.their_turn", { name: nameAt(state, turn ?? 0) });
    if (you == null) return prompt;
    const absent = seats.findIndex((seat, index) => seat?.away && index !== you);
    if (seats[you]?.away && !seats[you].resigned) {
      return {
        ...prompt,
        detail: t("away.you"),
        buttons: [button(t("away.return"), () => visit.sit(), { class: "primary" })],
      };
    }
    if (absent >= 0 && isBoardGame && !visit.isShared) {
      const claim = button(t("away.claim"), () => visit.ask({ type: "claim", room }), {
        class: "primary",
      });
      return {
        ...prompt,
        detail: t("news.away", { name: nameAt(state, absent) }),
        buttons: [claim],
      };
    }
    prompt.buttons = usualButtons(state, visit, isBoardGame, propose);
  }

  if (theirs) {
    prompt.detail = find(`offer.theirs.${theirs.kind}`, { name: nameAt(state, theirs.seat) });
    prompt.buttons = [
      propose(t("offer.accept"), "offer", theirs.kind, "primary"),
      propose(t("offer.decline"), "decline", theirs.kind),
    ];
  } else if (own && !visit.isShared) {
    prompt.detail = find(`offer.own.${own.kind}`);
    prompt.buttons = [propose(t("offer.withdraw"), "decline", own.kind)];
  }
  return prompt;
}

/**
 * @param {State} state
 * @param {Visit} visit
 * @param {boolean} isBoardGame
 * @param {(label: string, type: "offer", kind: Offer["kind"]) => HTMLElement} propose
 */
function usualButtons({ room, seats, you, rated, movers }, visit, isBoardGame, propose) {
  const askFirst = () =>
    choose(t("table.resign"), [
      [t("resign.play_on"), () => {}],
      [t("resign.do"), () => visit.ask({ type: "resign", room })],
    ]);
  const hasMoved = movers.some((mover) => mover === you);
  const isAgainstBot = seats.some((seat) => seat?.bot);
  const isAmongBots = isAgainstBot && seats.every((seat, at) => seat?.bot || at === you);
  return [
    isAmongBots && button(t("table.hint"), () => visit.hint()),
    isBoardGame && !rated && hasMoved && propose(t("offer.ask_takeback"), "offer", "takeback"),
    isBoardGame && !isAgainstBot && propose(t("offer.ask_draw"), "offer", "draw"),
    !seats[you ?? 0]?.resigned && button(t("resign.do"), askFirst),
  ];
}
