// The files in deploy/, with a real nginx on ports 80 and 443.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import "../harness/network.js";
import { cell, playOut, press, sees, startGame, openPage } from "../harness/browser.js";
import { parlor, startServer, temporaryFolder } from "../harness/programs.js";

/** Copies an example, changing only the host's name and the folder of its certificate. */
function install(example, folder) {
  const text = readFileSync(join("deploy", example), "utf8")
    .replaceAll("/etc/letsencrypt/live/games.example.org", folder)
    .replaceAll("games.example.org", "localhost");
  writeFileSync(join(folder, example), text);
  return join(folder, example);
}

/** As docs/hosting.md says to. */
function makeCertificate(folder) {
  const command = `req -x509 -newkey rsa:2048 -nodes -days 825 -keyout privkey.pem -out fullchain.pem
    -subj /CN=Parlor -addext subjectAltName=DNS:localhost,IP:127.0.0.1`;
  execFileSync("openssl", command.split(/\s+/), { cwd: folder, stdio: "pipe" });
  return join(folder, "fullchain.pem");
}

async function startNginx(test, folder) {
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, "main.conf"),
    `daemon off; user root; pid nginx.pid; error_log stderr notice; events {}
     http { access_log off; ${paths.join(" ")} include ${install("nginx.conf", folder)}; }`,
  );
  const nginx = spawn("nginx", ["-p", folder, "-c", "main.conf", "-e", "stderr"]);
  test.after(() => nginx.kill() && once(nginx, "exit"));
  const said = [];
  for await (const line of createInterface(nginx.stderr)) {
    if (line.includes("start worker process")) return;
    said.push(line);
  }
  assert.fail(`nginx did not start:\n${said.join("\n")}`);
}

test(
  "both clients finish a game through nginx, with TLS and a prefix",
  { timeout: 90_000 },
  async (t) => {
    const folder = temporaryFolder(t);
    const certificate = makeCertificate(folder);
    const settings = ["--config", install("parlor.toml", folder), "--server-password", "sesame"];
    await startServer(t, settings, { listen: "127.0.0.1:7777" });
    await startNginx(t, folder);

    const page = await openPage(t, "http://localhost/parlor", { ignoreHTTPSErrors: true });
    assert.equal(page.url(), "https://localhost/parlor/");
    await page.getByLabel("Password").fill("sesame");
    await press(page, "Enter");
    await startGame(page, "Gomoku", "People");
    const link = await page.getByLabel("Invite link").inputValue();
    assert.match(link, /^https:\/\/localhost\/parlor\/r\/\w{8}$/);

    for (const [address, advice] of [
      [link, /--ca-cert/],
      [link.replace("https", "http"), /speaks only TLS/],
      ["localhost:443/parlor/r/Mars", /speaks only TLS/],
    ]) {
      assert.match((await parlor(t, ["join", address])).errors, advice);
    }

    const flags = ["--ca-cert", certificate, "--server-password", "sesame"];
    const terminal = parlor(t, ["join", link, ...flags], "a1\na2\na3\na4\n");
    await playOut(page, (ply) => cell(page, `h${8 + ply / 2}`).click());
    await sees(page, "You win");
    const { code, output } = await terminal;
    assert.equal(code, 0);
    assert.match(output, /wins with five in a row/);
  },
);
