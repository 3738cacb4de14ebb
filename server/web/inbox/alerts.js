// Tells the player of invitations and of turns in games of days: by the tray, the tab's title, a
// chime and the browser's notifications.

/** @import { Connection } from "../net/connection.js" */
/** @import { OwnRooms } from "../net/own-rooms.js" */

import { joinFacts } from "../format.js";
import { checkbox } from "../forms.js";
import { nameOf, shownName, t } from "../i18n.js";
import { announce, chime, setTitle, showError, showToast } from "../notifications.js";
import { currentRoute, navigate, roomPath } from "../routes.js";
import { getStored, setStored } from "../storage.js";
import { createInbox } from "./inbox.js";
import { noticeText } from "./tray.js";

/**
 * @param {Connection} connection
 * @param {OwnRooms} ownRooms
 * @param {ReturnType<typeof import("./tray.js").createTray>} tray
 */
export function startAlerts(connection, ownRooms, tray) {
  /** @type {import("./tray.js").Answers} */
  const answers = {
    decline: (room) =>
      connection.request({ type: "decline", room, kind: "invitation" }).catch(showError),
    dismiss: (room) => inbox.dismiss(room),
  };
  const inbox = createInbox(connection, ownRooms, (notices, added) => {
    tray.show(notices, answers, added);
    const pressing = notices.find(({ kind }) => kind !== "unaccepted");
    setTitle({ notice: pressing ? noticeText(pressing) : "" });
    if (!added || added.kind === "unaccepted") return;
    chime();
    notify(noticeText(added), added.listing.room);
  });

  setTitle({ turns: 0 });
  ownRooms.listen((changes) => {
    setTitle({ turns: ownRooms.turns.length });
    for (const { now, before } of changes) {
      // Two moves that were made while the page was offline show only in the deadline.
      const isNew = before && (before.turn !== now.turn || before.deadline_ms !== now.deadline_ms);
      if (!isNew || !ownRooms.isToMoveIn(now)) continue;
      const name = shownName(now.seats.find((_, seat) => seat !== now.turn)?.name ?? "");
      const text = joinFacts(t("days.turn_against", { name }), nameOf(now.game));
      notify(text, now.room);
      if (now.room !== currentRoute().room) announce(text);
    }
  });
}

const IS_OFFERED = isSecureContext && "Notification" in window;

const isOn = () =>
  IS_OFFERED && getStored("notify", false) && Notification.permission === "granted";

/**
 * Shows one, unless the player is looking at the page.
 * @param {string} text
 * @param {string} room Where a click leads. Several tabs show only one for it.
 */
function notify(text, room) {
  if (!isOn() || document.hasFocus()) return;
  const notification = new Notification(text, { tag: room });
  notification.onclick = () => {
    notification.close();
    focus();
    navigate(roomPath(room));
  };
}

/** Nothing, in a browser that has none to offer. */
export function notificationSwitch() {
  if (!IS_OFFERED) return undefined;
  const label = checkbox(t("days.notify"), "notify", isOn());
  const box = /** @type {HTMLInputElement} */ (label.control);
  box.addEventListener("change", async () => {
    if (box.checked && !(await tryOut())) {
      box.checked = false;
      showToast(t("days.notify_refused"));
    }
    setStored("notify", box.checked);
  });
  return label;
}

/** Asks for permission and shows a first one, since phones grant it and then refuse to show any. */
async function tryOut() {
  try {
    if ((await Notification.requestPermission()) !== "granted") return false;
    new Notification(t("days.notify_on"));
    return true;
  } catch {
    return false;
  }
}
