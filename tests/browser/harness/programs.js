// The real binaries, on loopback and in temporary folders.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { cleanUp } from "./clean-up.js";

/** Builds the binaries, and gives their folder. */
function build() {
  // With `--tests`, cargo picks the features that `cargo test` has already built.
  const built = execFileSync(
    "cargo",
    ["build", "--workspace", "--bins", "--tests", "--message-format=json-render-diagnostics"],
    { encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] },
  );
  const server = built
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .find((one) => one.executable && !one.profile.test && one.target.name === "parlor-server");
  return dirname(server.executable);
}

const binaries = process.env.PARLOR_BIN || build();
export const binary = (name) => resolve(binaries, name);

export function temporaryFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "parlor-"));
  cleanUp(test, () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** `within` is a command to run it under. */
export async function startServer(test, flags = [], { listen = "127.0.0.1:0", within = [] } = {}) {
  let process;
  const server = {
    async start(listen = new URL(server.url).host) {
      const settings = ["--listen", listen, "--data", server.data, "--log-level", "warn", ...flags];
      const env = { PARLOR_BOT_DELAY: "0ms", PARLOR_BOT_TIME: "20ms" };
      const [program, ...args] = [...within, binary("parlor-server"), ...settings];
      process = spawn(program, args, {
        env,
        stdio: ["ignore", "pipe", "inherit"],
      });
      const [line] = await once(createInterface(process.stdout), "line");
      server.url = `${line.replace("listening on ", "")}/`;
    },
    admin(...command) {
      const args = ["admin", ...command, "--data", server.data];
      return execFileSync(binary("parlor-server"), args, { encoding: "utf8" });
    },
    /** Gives its exit code. */
    async kill(signal = "SIGKILL") {
      return process.kill(signal) && (await once(process, "exit"))[0];
    },
  };
  server.data = join(temporaryFolder(test), "parlor.db");
  cleanUp(test, () => server.kill());
  await server.start(listen);
  return server;
}

/** Runs a shell's command in a terminal of its own, which util-linux's `script` gives it. */
function openTerminal(command, env) {
  // Wine takes only a carriage return for Enter, which the terminal must therefore leave as it is.
  const setUp = "stty -icrnl rows 30 cols 100";
  const terminal = spawn("script", ["-qfc", `${setUp}; exec ${command}`, "/dev/null"], { env });
  const ended = once(terminal.stdout, "end");
  let shown = "";
  terminal.stdout.setEncoding("utf8").on("data", (text) => (shown += text));
  return {
    process: terminal,
    /** Gives all that it has shown, once `isWanted` holds for that. */
    async until(isWanted) {
      while (!isWanted(shown)) {
        assert.ok(terminal.stdout.readable, `It ended after ${JSON.stringify(shown.slice(-500))}`);
        await Promise.race([once(terminal.stdout, "data"), ended]);
      }
      return shown;
    },
  };
}

/** A server with a terminal of its own. */
export async function startInTerminal(test) {
  const data = join(temporaryFolder(test), "parlor.db");
  const env = { SERVER: binary("parlor-server"), PARLOR_DATA: data, PARLOR_LISTEN: "127.0.0.1:0" };
  const { process, until } = openTerminal('"$SERVER"', env);
  cleanUp(test, () => once(process.stdin.end("quit\r\n") && process, "exit"));
  const answer = async (typed, pattern) => {
    process.stdin.write(`${typed}\r\n`);
    const shown = await until((text) => pattern.test(text.slice(0, text.lastIndexOf("\n"))));
    return shown.match(pattern)[0];
  };
  return { url: `${await answer("", /(?<=listening on )\S+/)}/`, data, answer };
}

/** `parlor` on the full screen of a terminal that sets no TERM, as on Windows. */
export function joinInTerminal(test, url, room) {
  const terminal = openTerminal(`"$PARLOR" --server ${url} join ${room}`, {
    PARLOR: process.env.PARLOR_FULL_SCREEN ?? binary("parlor"),
    PARLOR_HOME: temporaryFolder(test),
    PARLOR_LANG: "en",
  });
  cleanUp(test, () => terminal.process.kill());
  return {
    type: (keys) => terminal.process.stdin.write(keys),
    shows: (text) => terminal.until((shown) => shown.includes(text)),
  };
}

/** Starts `parlor`. `ended` gives its exit code, its output and its errors. */
export function startParlor(test, args) {
  const env = { PARLOR_HOME: temporaryFolder(test), PARLOR_LANG: "en" };
  const process = spawn(binary("parlor"), args, { env });
  cleanUp(test, () => process.kill());
  let [output, errors] = ["", ""];
  process.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  process.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
  return {
    input: process.stdin,
    ended: once(process, "close").then(([code]) => {
      if (errors) test.diagnostic(errors.trim());
      return { code, output, errors };
    }),
    async prints(text) {
      while (!output.includes(text)) await once(process.stdout, "data");
    },
  };
}

/** Runs `parlor` to its end. */
export function parlor(test, args, input = "") {
  const started = startParlor(test, args);
  started.input.end(input);
  return started.ended;
}
