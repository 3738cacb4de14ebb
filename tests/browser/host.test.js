// The moderator's page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PASSWORD, openAccount, submit } from "./harness/accounts.js";
import { PHONE, assertAccessible, follow, openPage, press, sees } from "./harness/browser.js";
import { faultsOnEachScreen } from "./harness/layout.js";
import { connect, openAs, startBetween } from "./harness/people.js";
import { startInTerminal, startServer } from "./harness/programs.js";

const inDialog = (page, name) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true });

test("a teacher follows the terminal's link, and keeps order from a phone", async (t) => {
  const server = await startInTerminal(t);
  const link = await server.answer("link", /http\S+#host\/\w+/);
  const page = await openPage(t, link, PHONE);
  await press(page, "Set a password");
  await submit(page, { "Your name": "Ms Ito", "New password": PASSWORD });
  await press(page, "Become a moderator as Ms Ito");
  await page.waitForURL(/#host$/);

  const [ann, bo] = [await connect(t, server.url, "ann"), await connect(t, server.url, "<b>bo")];
  const room = await startBetween(ann, bo, { game: "othello", private: true });
  const pupil = await openAs(t, `${server.url}r/${room}`, bo.welcome);
  await page.getByLabel("Tell everybody").fill("<i>Five</i> minutes left");
  await press(page, "Announce");
  await sees(pupil, "From Ms Ito, to everybody: <i>Five</i> minutes left");
  const notice = await pupil.locator(".announcement").boundingBox();
  assert.ok(notice.width < 800, "it is wider than its words, and hides the top bar");
  await assertAccessible(pupil);
  await press(page, "Close");

  await press(page, "Mute: <b>bo");
  await inDialog(page, "Mute").click();
  await sees(page, "Guest · Muted");
  await assertAccessible(page);
  await press(page, "Lift: <b>bo");
  await page.getByRole("heading", { name: "Muted" }).waitFor({ state: "detached" });

  await page.getByRole("button", { name: /^Close room: ann/ }).click();
  await inDialog(page, "Close room").click();
  await ann.until(room, ({ result }) => result?.reason === "abandoned");
  await press(page, "Ban: <b>bo");
  await page.getByLabel("same address").check();
  await inDialog(page, "Ban").click();
  await sees(page, "A moderator has the same address");
  await page.getByLabel("same address").uncheck();
  await inDialog(page, "Ban").click();
  await sees(pupil, "The host has banned you");

  const latecomer = await openAccount(t, server.url, "cy");
  await latecomer.goto(link);
  await press(latecomer, "Become a moderator as cy");
  await sees(latecomer, "That link has been used");
});

test("by keyboard a moderator kicks a player, until the right is taken away", async (t) => {
  const server = await startServer(t);
  const page = await openAccount(t, server.url, "teacher");
  server.admin("grant", "teacher");
  await page.reload();
  await connect(t, server.url, "ann");
  await follow(page, "Moderation");
  await page.getByLabel("Search by name").focus();
  await page.keyboard.type("AN");
  await page.getByText("Moderator", { exact: true }).waitFor({ state: "detached" });
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await sees(page, "ann was disconnected");
  server.admin("revoke", "teacher");
  await sees(page, "Only a moderator can do that.");
});

for (const locale of ["en-GB", "ja-JP", "zh-CN"]) {
  test(`in ${locale}, the moderator's page fits every screen`, async (t) => {
    const server = await startServer(t);
    const teacher = await connect(t, server.url, "teacher");
    await teacher.request("register", { password: PASSWORD });
    const [ann, bo] = [
      await connect(t, server.url, "W".repeat(20)),
      await connect(t, server.url, "bo"),
    ];
    await startBetween(ann, bo, { game: "gomoku", private: true });
    server.admin("grant", "teacher");
    server.admin("mute", "bo", "--for", "2h");
    const page = await openAs(t, `${server.url}#host`, teacher.welcome, { locale });
    await page.locator(".orders").nth(2).waitFor();
    const faults = await faultsOnEachScreen(page, `host ${locale}`);
    await page.locator(".orders button").nth(2).click();
    faults.push(...(await faultsOnEachScreen(page, `host ban ${locale}`)));
    assert.deepEqual(faults, []);
  });
}
