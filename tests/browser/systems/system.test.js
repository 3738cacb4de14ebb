// What must work on every system that Parlor is built for. `.ci/play-on` runs it on each.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { cell, firstPlayable, openPage, playOut, plies } from "../harness/browser.js";
import { sees, startGame } from "../harness/browser.js";
import { cleanUp } from "../harness/clean-up.js";
import { connect } from "../harness/people.js";
import {
  binary,
  joinInTerminal,
  parlor,
  startInTerminal,
  startServer,
  temporaryFolder,
} from "../harness/programs.js";

/** Sends the lines to the server's engine, and gives what it prints up to the one that matches. */
async function askEngine(t, args, lines, last) {
  const engine = spawn(binary("parlor-server"), ["engine", ...args], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  cleanUp(t, () => engine.kill());
  engine.stdin.write(`${lines.join("\n")}\n`);
  const printed = [];
  for await (const line of createInterface(engine.stdout)) {
    if (printed.push(line) && last.test(line)) return printed;
  }
  assert.fail(printed.join("\n"));
}

test("a browser's game outlives a kill, and is played to its end", async (t) => {
  const server = await startServer(t);
  const first = await openPage(t, server.url);
  await startGame(first, "Othello", "easy");
  await cell(first, "f5").click();
  await plies(first, 2);
  await server.kill();
  await server.start();
  // On new connections: Wine now and then keeps a killed program's open, and a reload would hang.
  const page = await openPage(t, first.url(), {
    storageState: await first.context().storageState(),
  });
  await plies(page, 2);
  await playOut(page, () => firstPlayable(page).click());
  await sees(page, "Replay");
});

test("the terminal client seats an engine, which plays a bot to the end", async (t) => {
  const { url } = await startServer(t);
  const host = await connect(t, url, "host");
  const room = await host.request("create", { game: "gomoku", seat: null });
  await host.request("start", { room, seat: 1, level: "easy" });
  const engine = [binary("parlor-server"), "engine", "gomoku", "--level", "normal"];
  const seating = ["--server", url, "engine", room, "--protocol", "gomocup", "--", ...engine];
  assert.equal((await parlor(t, seating)).code, 0);
  const end = await host.until(room, ({ result }) => result);
  assert.ok(end.seats[0].engine && end.ply >= 9, JSON.stringify(end));
  assert.notEqual(end.result.reason, "resignation");
});

test("the terminal client draws in colour, takes keys, and restores the screen", async (t) => {
  if (process.env.PARLOR_NO_FULL_SCREEN) return t.skip(process.env.PARLOR_NO_FULL_SCREEN);
  const { url } = await startServer(t);
  const host = await connect(t, url, "host");
  const room = await host.request("create", { game: "othello", seat: 1 });
  const terminal = joinInTerminal(t, url, room);
  assert.match(await terminal.shows("turn."), /48;5;\d+m/);
  const [down, left, controlC, leaveScreen] = ["\x1b[B", "\x1b[D", "\x03", "\x1b[?1049l"];
  // The cursor starts on f5.
  terminal.type(`${down}${left}\r`);
  assert.deepEqual((await host.until(room, ({ ply }) => ply)).moves, ["e6"]);
  terminal.type(controlC);
  await terminal.shows(leaveScreen);
});

test("admin commands reach the server, and Ctrl-C stops it with its data whole", async (t) => {
  const server = await startServer(t);
  await connect(t, server.url, "秋");
  assert.match(server.admin("mute", "秋"), /^muted 秋/);
  assert.equal(await server.kill("SIGINT"), 0);
  assert.throws(() => server.admin("bans"), /no server is running/);
  await server.start();
  assert.match(server.admin("bans"), /mute .* 秋/);
});

test("with no --data, the file is in the user's own folder, where admin finds it", async (t) => {
  const env = { HOME: temporaryFolder(t), PARLOR_LISTEN: "127.0.0.1:0", PARLOR_LOG_LEVEL: "warn" };
  const server = spawn(binary("parlor-server"), { env, stdio: ["ignore", "pipe", "inherit"] });
  cleanUp(t, () => server.kill("SIGKILL"));
  await once(createInterface(server.stdout), "line");
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  const folder = process.env.PARLOR_DATA_FOLDER ?? join(env.HOME, usual, "parlor");
  assert.ok(existsSync(join(folder, "parlor.db")), folder);
  const admin = spawn(binary("parlor-server"), ["admin", "rooms"], { env, stdio: "ignore" });
  assert.deepEqual(await once(admin, "exit"), [0, null]);
});

const skip = !process.env.PARLOR_IS_STATIC || process.getuid() !== 0;
test("a static program looks a name up without the machine's plug-ins", { skip }, async (t) => {
  const [{ url }, folder] = [await startServer(t), temporaryFolder(t)];
  writeFileSync(join(folder, "nsswitch.conf"), "hosts: mdns4_minimal\n");
  const script = 'mount --bind nsswitch.conf /etc/nsswitch.conf && exec "$0" --server "$1" list';
  const args = ["--mount", "sh", "-c", script, binary("parlor"), `localhost:${new URL(url).port}`];
  const env = { ...process.env, PARLOR_HOME: folder, PARLOR_LANG: "en" };
  assert.match(execFileSync("unshare", args, { cwd: folder, env, encoding: "utf8" }), /Mars/);
});

test("the console opens the server to the LAN, and admin still reaches it", async (t) => {
  const server = await startInTerminal(t);
  await server.answer("lan", /0\.0\.0\.0:\d+/);
  const rooms = execFileSync(binary("parlor-server"), ["admin", "rooms", "--data", server.data]);
  assert.match(`${rooms}`, /Mars/);
});

test("the vector instructions give what the portable code gives", async (t) => {
  const both = (game, lines, last) =>
    Promise.all([[game], [game, "--portable"]].map((args) => askEngine(t, args, lines, last)));
  const names = await both("gomoku", ["ABOUT"], /instructions/);
  assert.match(names.join(), /instructions="(avx2|neon)".*instructions="portable"/);

  for (const rule of [0, 4]) {
    const settings = [`INFO rule ${rule}`, "INFO max_depth 4", "INFO timeout_turn 600000"];
    const stones = ["BOARD", "7,7,1", "9,6,2", "10,9,1", "6,9,2", "DONE"];
    const [vector, portable] = await both("gomoku", [...settings, ...stones], /^\d+,\d+$/);
    assert.match(vector[0], /^MESSAGE depth 4, nodes \d+, chances/);
    assert.deepEqual(vector, portable);
  }
  const start = `${"-".repeat(27)}O*------*O${"-".repeat(27)} *`;
  const ending = "--*****--OOO**-O-OOO**O*-O*O*O**O***O***--*O*O**-***OOO--OOOOO-- *";
  for (const game of [`${start}]B[F5]W[D6]B[C3`, ending]) {
    const lines = ["nboard 2", "set depth 5", `set game (;GM[Othello]BO[8 ${game}];)`, "hint 3"];
    const answers = await both("othello", lines, /^nodestats/);
    // All but the seconds that it took.
    const [vector, portable] = answers.map((all) => all.join("\n").replace(/ \S+$/, ""));
    assert.match(vector, /^search .* (5|100%)$/m);
    assert.equal(vector, portable);
  }
});
