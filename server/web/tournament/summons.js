// Takes a player to their game when a tournament's round starts.

import { isTyping } from "../keyboard.js";
import { currentRoute } from "../routes.js";
import { sitIn } from "../screens/room.js";

const RETRY_MS = 500;

/**
 * It waits while the player is typing or in a dialog, or the screen has `data-stay`. It also waits
 * while the tab is hidden, since joining would start their clock. The inbox tells them meanwhile.
 * @param {import("../net/own-rooms.js").OwnRooms} ownRooms
 * @param {AbortSignal} signal
 */
export function startSummons(ownRooms, signal) {
  /** @type {Set<string>} Nobody is taken twice to one room. */
  const visited = new Set();
  let timer = 0;
  const summon = () => {
    clearTimeout(timer);
    const { room } =
      ownRooms.all.find(
        (one) => one.tournament && !visited.has(one.room) && ownRooms.seatIn(one)?.reserved,
      ) ?? {};
    if (!room || signal.aborted) return;
    const isThere = room === currentRoute().room;
    const isBusy = document.hidden || isTyping() || document.querySelector("[data-stay], dialog");
    if (isBusy && !isThere) return void (timer = setTimeout(summon, RETRY_MS));
    visited.add(room);
    if (!isThere) sitIn(room);
  };
  ownRooms.listen(summon);
}
