// The table's status line, and its buttons for everything but moves.

/** @import { Offer, State } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { RoomSession } from "../net/room-session.js" */
/** @typedef {{headline: string, detail?: string, buttons?: Child[]}} Prompt */

import { openChoice } from "../dialogs.js";
import { button } from "../dom.js";
import { nameAt, resultText, turnText } from "../format.js";
import { rendererFor } from "../games/index.js";
import { find, t } from "../i18n.js";
import { replayPath, roomPath } from "../routes.js";
import { linkButton, lobbyLink } from "../widgets.js";

/**
 * @param {State} state
 * @param {RoomSession} session
 * @param {boolean} isBoardGame
 * @returns {Prompt}
 */
export function promptFor(state, session, isBoardGame) {
  const { room, you, result, seats, offers = [] } = state;
  const own = offers.find(({ seat }) => seat === you);
  const theirs =
    you == null || session.isHotSeat ? undefined : offers.find(({ kind }) => kind !== own?.kind);
  /** @type {(label: string, type: "offer" | "decline", kind: Offer["kind"], style?: string) => HTMLElement} */
  const offerButton = (label, type, kind, style) =>
    button(label, () => session.request({ type, room, kind }), { class: style });
  const comment = rendererFor(state.game).comment?.(state);

  /** @type {Prompt} */
  const prompt = { headline: "", detail: comment };
  if (result) {
    const { headline, detail } = resultText(state, result, session.isHotSeat);
    const replay = linkButton(replayPath(room), t("replay.open"));
    const again = state.next_room
      ? linkButton(roomPath(state.next_room), t("offer.to_rematch"))
      : you != null &&
        (result.ranks.length > 0 || state.ply > 0) &&
        offerButton(t("offer.ask_rematch"), "offer", "rematch", "primary");
    Object.assign(prompt, { headline, detail, buttons: [again, replay, lobbyLink()] });
  } else {
    prompt.headline = turnText(state, session.isHotSeat);
    if (you == null) return prompt;
    const absent = seats.findIndex((seat, index) => seat?.away && index !== you);
    if (seats[you]?.away && !seats[you].resigned) {
      return {
        ...prompt,
        detail: t("away.you"),
        buttons: [button(t("away.return"), () => session.sit(), { class: "primary" })],
      };
    }
    if (absent >= 0 && isBoardGame && !session.isHotSeat) {
      const claim = button(t("away.claim"), () => session.request({ type: "claim", room }), {
        class: "primary",
      });
      return {
        ...prompt,
        detail: t("event.away", { name: nameAt(state, absent) }),
        buttons: [claim],
      };
    }
    prompt.buttons = usualButtons(state, session, isBoardGame, offerButton);
  }

  if (theirs) {
    prompt.detail = find(`offer.theirs.${theirs.kind}`, { name: nameAt(state, theirs.seat) });
    prompt.buttons = [
      offerButton(t("offer.accept"), "offer", theirs.kind, "primary"),
      offerButton(t("offer.decline"), "decline", theirs.kind),
    ];
  } else if (own && !session.isHotSeat) {
    prompt.detail = find(`offer.own.${own.kind}`);
    prompt.buttons = [offerButton(t("offer.withdraw"), "decline", own.kind)];
  }
  return prompt;
}

/**
 * @param {State} state
 * @param {RoomSession} session
 * @param {boolean} isBoardGame
 * @param {(label: string, type: "offer", kind: Offer["kind"]) => HTMLElement} offerButton
 */
function usualButtons({ room, seats, you, rated, movers }, session, isBoardGame, offerButton) {
  const confirmResign = () =>
    openChoice(t("table.resign"), [
      [t("resign.play_on"), () => {}],
      [t("resign.do"), () => session.request({ type: "resign", room })],
    ]);
  const hasMoved = movers.some((mover) => mover === you);
  const isAgainstBot = seats.some((seat) => seat?.bot);
  const isAmongBots = isAgainstBot && seats.every((seat, at) => seat?.bot || at === you);
  return [
    isAmongBots && button(t("table.hint"), () => session.hint()),
    isBoardGame && !rated && hasMoved && offerButton(t("offer.ask_takeback"), "offer", "takeback"),
    isBoardGame && !isAgainstBot && offerButton(t("offer.ask_draw"), "offer", "draw"),
    !seats[you ?? 0]?.resigned && button(t("resign.do"), confirmResign),
  ];
}
