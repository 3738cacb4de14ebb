// Both clients, far from their server on a link that fails.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";

import { remoteHost } from "../harness/network.js";
import { startParlor, startServer } from "../harness/programs.js";

const DELAY_MS = 75;
const far = await remoteHost(DELAY_MS);
// Only now, since Chromium drops its requests when an interface appears.
const { cell, playOut, plies, sees, startGame, openPage } = await import("../harness/browser.js");

test(
  "both clients finish a game across a slow link that is cut",
  { timeout: 150_000 },
  async (t) => {
    const { url } = await startServer(t, [], { listen: `${far.address}:7777`, within: far.within });
    const dialled = performance.now();
    const probe = connect(7777, far.address);
    await once(probe, "connect");
    probe.destroy();
    assert.ok(performance.now() - dialled >= 2 * DELAY_MS, "the link is not slow");

    const page = await openPage(t, url);
    await startGame(page, "Gomoku", "People");
    const terminal = startParlor(t, ["join", await page.getByLabel("Invite link").inputValue()]);
    await sees(page, "Your turn");
    await cell(page, "h8").click();
    terminal.input.write("a1\n");
    await plies(page, 2);

    // Nothing tells either client: each must notice the silence, with a move on its way.
    await far.cut();
    await cell(page, "h9").click();
    await terminal.prints("The connection is lost");
    await sees(page, "Reconnecting");
    await far.restore();
    await terminal.prints("Connected again");
    await plies(page, 3);

    terminal.input.end("a2\na3\na4\n");
    await playOut(page, (ply) => cell(page, `h${8 + ply / 2}`).click());
    await sees(page, "You win");
    const moves = await page.locator(".moves li").allTextContents();
    assert.equal(moves.join(" "), "h8 a1 h9 a2 h10 a3 h11 a4 h12");
    const { code, output } = await terminal.ended;
    assert.equal(code, 0);
    assert.match(output, /wins with five in a row/);
  },
);
