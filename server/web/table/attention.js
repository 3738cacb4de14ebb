// For somebody who is not looking: the tab's title, a chime, the screen reader, and a screen that
// stays awake.

/** @import { State } from "protocol" */

import { drawingOf } from "../games/index.js";
import { nameOf, t } from "../i18n.js";
import { announce, chime } from "../notices.js";
import { nameAt, verdict } from "../wording.js";

/** More than a round of moves at once is no longer news. */
const MOVES_TOLD = 4;

/** @param {AbortSignal} until */
export function createAttention(until) {
  /** @type {State | undefined} */
  let last;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let wakeLock;

  // The browser takes the lock back whenever the page is hidden.
  const keepAwake = () => {
    const isWanted = last?.status !== "finished" && !document.hidden && !until.aborted;
    if (isWanted) wakeLock ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    else {
      wakeLock?.then((lock) => lock?.release());
      wakeLock = undefined;
    }
  };
  document.addEventListener("visibilitychange", keepAwake, { signal: until });
  until.addEventListener("abort", keepAwake);

  return (/** @type {State} */ state, /** @type {boolean} */ isShared) => {
    const isYourTurn = state.legal.length > 0;
    const hasJustCome = isYourTurn && (!last?.legal.length || last.ply !== state.ply);
    const isWaitedFor = isYourTurn && !isShared && state.seats.length > 1;
    document.title = `${isWaitedFor ? `● ${t("headline.your_turn")} · ` : ""}${nameOf(state.game)} · Parlor`;
    const news = last ? newsSince(last, state, isShared) : [];
    if (hasJustCome)
      news.push(
        isShared
          ? t("headline.their_turn", { name: nameAt(state, state.turn ?? 0) })
          : t("headline.your_turn"),
      );
    if (news.length) announce(news.join(" "));
    if (last && hasJustCome && isWaitedFor) chime();
    last = state;
    keepAwake();
  };
}

/**
 * @param {State} old
 * @param {State} state
 * @param {boolean} isShared
 */
function newsSince(old, state, isShared) {
  const { spoken, remark } = drawingOf(state.game);
  const news = state.ply < old.ply ? [t("announce.taken_back")] : [];
  for (let ply = Math.max(old.ply, state.ply - MOVES_TOLD); ply < state.ply; ply++) {
    const [name, move] = [nameAt(state, state.movers?.[ply] ?? -1), state.moves[ply]];
    news.push(
      move === "pass"
        ? t("news.passed", { name })
        : t("announce.played", { name, move: spoken?.(move) ?? move }),
    );
  }
  if (state.ply !== old.ply) news.push(remark?.(state) ?? "");
  if (state.result && !old.result) {
    const { headline, how } = verdict(state, state.result, isShared ? null : (state.you ?? null));
    news.push(`${headline}. ${how}`);
  }
  return news.filter(Boolean);
}
