// The network namespace that `npm run test:network` makes, and a second one beyond a slow link.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

const run = ([program, ...args]) => execFileSync(program, args, { encoding: "utf8" });
const ip = (words, within = []) => run([...within, "ip", ...words.split(" ")]);

assert.ok(
  process.env.PARLOR_OWN_NETWORK && ip("route show") === "",
  "these tests change the network, so run them only with `npm run test:network`",
);
ip("link set lo up");

/** Starts a program that repeats its input, and gives its id and a way to have a line repeated. */
function startEcho(program, ...args) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  after(() => child.kill());
  const send = (line) => {
    child.stdin.write(`${line}\n`);
    return once(child.stdout, "data");
  };
  return { pid: child.pid, send };
}

/** Another host, at `address`. A command that begins with `within` runs there. */
export async function remoteHost(delayMs) {
  const host = startEcho("unshare", "--net", "cat");
  const link = startEcho(
    "python3",
    fileURLToPath(new URL("slow_link.py", import.meta.url)),
    `${delayMs}`,
  );
  await Promise.all([host.send("are you there"), link.send("cut")]);

  const within = ["nsenter", `--net=/proc/${host.pid}/ns/net`];
  ip(`link set far netns ${host.pid}`);
  for (const [name, address, where] of [
    ["near", "192.0.2.1", []],
    ["far", "192.0.2.2", within],
  ]) {
    ip(`address add ${address}/30 dev ${name}`, where);
    ip(`link set ${name} up`, where);
  }
  await link.send("restore");
  return {
    address: "192.0.2.2",
    within,
    cut: () => link.send("cut"),
    restore: () => link.send("restore"),
  };
}
