// An X display for one window, which therefore always has the focus and is never covered.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { cleanUp } from "../clean-up.js";
import { executable } from "./executable.js";

/** Where X's name for a key is not Playwright's. */
const KEYS = {
  ArrowDown: "Down",
  ArrowLeft: "Left",
  ArrowRight: "Right",
  ArrowUp: "Up",
  Backspace: "BackSpace",
  Enter: "Return",
  PageDown: "Next",
  PageUp: "Prior",
  Space: "space",
};

export async function startDisplay(test) {
  const xdotool = executable("XDOTOOL", ["xdotool"]);
  const server = spawn(
    executable("XVFB", ["Xvfb"]),
    ["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"],
    { stdio: ["ignore", "pipe", "ignore"] },
  );
  cleanUp(test, () => server.kill() && once(server, "exit"));
  const [number] = await once(createInterface(server.stdout), "line", {
    signal: AbortSignal.timeout(30_000),
  });
  const name = `:${number}`;
  const run = (...args) =>
    promisify(execFile)(xdotool, args.map(String), { env: { DISPLAY: name }, timeout: 30_000 });
  // The pointer starts in the middle, where it would hover over the page.
  await run("mousemove", 1919, 1199);
  const findWindow = ["search", "--sync", "--onlyvisible", "--class", "."];
  return {
    name,
    focus: () => run(...findWindow, "windowfocus", "--sync"),
    resize: (width, height) => run(...findWindow, "windowsize", width, height),
    press: (keys) =>
      run(
        "key",
        "--delay",
        0,
        keys.replace(/\w+/g, (key) => KEYS[key] ?? key),
      ),
  };
}
