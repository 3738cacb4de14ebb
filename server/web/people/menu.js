// What can be done with a person: invite, watch, open the profile, block.

/** @import { Person } from "protocol" */
/** @import { App } from "../main.js" */

import { closeDialogs, openDialog } from "../dialogs.js";
import { button, div, h, paragraph } from "../dom.js";
import { recordText } from "../format.js";
import { nameOf, shownName, t } from "../i18n.js";
import { showError, showToast } from "../notifications.js";
import { currentRoute, profilePath, roomPath } from "../routes.js";
import { openNewGame } from "../screens/new-game.js";
import { linkButton } from "../widgets.js";
import { activityMark } from "./online.js";

/** @type {Person | undefined} The last to be clicked, whose menu alone may open. */
let wanted;

/**
 * Opens once all is known, so that no button moves under a finger.
 * @param {App} app
 * @param {Person} person
 */
export async function openPersonMenu(app, person) {
  wanted = person;
  const known = await lookUp(app, person).catch(showError);
  if (!known || wanted !== person || app.signal.aborted) return;
  const { isSelf, online, hasAccount, isBlocked, records } = known;
  const name = online?.name ?? person.name;
  const route = currentRoute();
  const room = online?.room !== route.room && online?.room;
  const hasProfile = hasAccount && !(route.page === "player" && route.subject === name);
  const mayInvite = !isSelf && !isBlocked && (online || hasAccount);
  const links = [
    room && !isSelf && linkButton(roomPath(room), t("lobby.watch")),
    hasProfile && linkButton(profilePath(name), t("people.profile")),
    !isSelf && blockButton(app, { ...person, name }, isBlocked),
  ];
  const lines = records.flatMap((record) => {
    const text = recordText(record);
    return text ? h("p", {}, `${nameOf(record.game)}: ${text}`) : [];
  });
  closeDialogs();
  openDialog(
    shownName(name),
    paragraph("muted", isSelf ? t("people.self") : activityMark(online?.activity)),
    lines.length > 0 && captioned(t("people.your_record"), lines),
    mayInvite && invitations(app, name),
    links.some(Boolean) && div("row even", links),
  );
}

/** @type {(app: App) => import("protocol").GameInfo[]} */
const multiplayer = ({ games }) => games.filter(({ seats }) => seats > 1);

/**
 * @param {App} app
 * @param {Person} person
 */
async function lookUp(app, { name, player }) {
  const { connection } = app;
  const isSelf = player === connection.welcome?.player;
  const games = isSelf ? [] : multiplayer(app);
  const [who, privacy, records] = await Promise.all([
    connection.query({ type: "who", search: name }),
    connection.query({ type: "privacy" }),
    // The rest of the menu is still of use without these.
    Promise.all(
      games.map(({ game }) => connection.query({ type: "head_to_head", player, game })),
    ).catch(() => []),
  ]);
  const online = who.players.find((one) => one.player === player);
  const profile = !online && (await connection.query({ type: "profile", name }).catch(() => {}));
  const hasAccount = Boolean(profile ? profile.player === player : online?.account);
  const isBlocked = privacy.blocked.some((one) => one.player === player);
  return { isSelf, online, hasAccount, isBlocked, records };
}

/** @type {(caption: string, content: Element[]) => HTMLElement} */
const captioned = (caption, content) => h("fieldset", {}, h("legend", {}, caption), content);

/** @type {(app: App, name: string) => HTMLElement} */
function invitations(app, name) {
  const buttons = multiplayer(app).map((info) => {
    const invite = () => {
      closeDialogs();
      openNewGame(app, info, { invitee: name });
    };
    return button(nameOf(info.game), invite, { class: "primary" });
  });
  return captioned(t("invitation.to_play"), [div("row even", buttons)]);
}

/** @type {(app: App, person: Person, isBlocked: boolean) => HTMLElement} */
function blockButton({ connection }, person, isBlocked) {
  const name = shownName(person.name);
  const done = () => {
    closeDialogs();
    showToast(isBlocked ? t("people.unblocked", { name }) : t("people.now_blocked", { name }));
  };
  const type = isBlocked ? "unblock" : "block";
  return button(isBlocked ? t("people.unblock") : t("people.block"), () =>
    connection.request({ type, player: person.player }).then(done, showError),
  );
}
