// The real binaries, on loopback and in temporary folders.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

// With `--tests`, cargo picks the features that `cargo test` has already built.
const built = execFileSync(
  "cargo",
  ["build", "--workspace", "--bins", "--tests", "--message-format=json-render-diagnostics"],
  {
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  },
);
const artifacts = built
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const binary = (name) =>
  artifacts.find((one) => one.executable && !one.profile.test && one.target.name === name)
    .executable;

export function temporaryFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "parlor-"));
  test.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export async function startServer(test, flags = []) {
  let process;
  const server = {
    async start(listen = new URL(server.url).host) {
      const settings = ["--listen", listen, "--data", data, "--log-level", "warn", ...flags];
      const env = { PARLOR_BOT_DELAY: "0ms", PARLOR_BOT_TIME: "20ms" };
      process = spawn(binary("parlor-server"), settings, {
        env,
        stdio: ["ignore", "pipe", "inherit"],
      });
      const [line] = await once(createInterface(process.stdout), "line");
      server.url = `${line.replace("listening on ", "")}/`;
    },
    async kill() {
      if (process.kill("SIGKILL")) await once(process, "exit");
    },
  };
  test.after(server.kill);
  const data = join(temporaryFolder(test), "parlor.db");
  await server.start("127.0.0.1:0");
  return server;
}

/** Runs `parlor` to its end, and gives its exit code and output. */
export async function parlor(test, args, input = "") {
  const env = { PARLOR_HOME: temporaryFolder(test), PARLOR_LANG: "en" };
  const process = spawn(binary("parlor"), args, { env, stdio: ["pipe", "pipe", "inherit"] });
  test.after(() => process.kill());
  process.stdin.end(input);
  const [output, [code]] = await Promise.all([process.stdout.toArray(), once(process, "exit")]);
  return { code, output: output.join("") };
}
