// Alerts a player who is not looking, by the tab's title, a chime and the screen reader.
// It also keeps the screen awake during a game.

/** @import { State } from "protocol" */

import { nameAt, resultText, turnText } from "../format.js";
import { rendererFor } from "../games/index.js";
import { nameOf, t } from "../i18n.js";
import { announce } from "../notifications.js";
import { chime } from "../sound.js";

/** One round, so that a reconnect does not read out a long list. */
const MAX_MOVES_ANNOUNCED = 4;

/** @param {AbortSignal} signal */
export function createTurnAlerts(signal) {
  /** @type {State | undefined} */
  let last;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let wakeLock;

  // The browser takes the lock back whenever the page is hidden.
  const keepAwake = () => {
    const isWanted = last?.status !== "finished" && !document.hidden && !signal.aborted;
    if (isWanted) wakeLock ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    else {
      wakeLock?.then((lock) => lock?.release());
      wakeLock = undefined;
    }
  };
  document.addEventListener("visibilitychange", keepAwake, { signal });
  signal.addEventListener("abort", keepAwake);

  return (/** @type {State} */ state, /** @type {boolean} */ isHotSeat) => {
    const isYourTurn = state.legal.length > 0;
    const isNewTurn = isYourTurn && (!last?.legal.length || last.ply !== state.ply);
    const isWaitedFor = isYourTurn && !isHotSeat && state.seats.length > 1;
    document.title = `${isWaitedFor ? `● ${t("headline.your_turn")} · ` : ""}${nameOf(state.game)} · Parlor`;
    const lines = last ? announcements(last, state, isHotSeat) : [];
    if (isNewTurn) lines.push(turnText(state, isHotSeat));
    if (lines.length) announce(lines.join(" "));
    if (last && isNewTurn && isWaitedFor) chime();
    last = state;
    keepAwake();
  };
}

/**
 * @param {State} old
 * @param {State} state
 * @param {boolean} isHotSeat
 */
function announcements(old, state, isHotSeat) {
  const { spoken, comment } = rendererFor(state.game);
  const lines = state.ply < old.ply ? [t("announce.taken_back")] : [];
  for (let ply = Math.max(old.ply, state.ply - MAX_MOVES_ANNOUNCED); ply < state.ply; ply++) {
    const [name, move] = [nameAt(state, state.movers?.[ply] ?? -1), state.moves[ply]];
    lines.push(
      move === "pass"
        ? t("event.passed", { name })
        : t("announce.played", { name, move: spoken?.(move) ?? move }),
    );
  }
  if (state.ply !== old.ply) lines.push(comment?.(state) ?? "");
  if (state.result && !old.result) {
    const { headline, detail } = resultText(state, state.result, isHotSeat);
    lines.push(`${headline}. ${detail}`);
  }
  return lines.filter(Boolean);
}
