// Each browser reports faults in its own way, and a harness that missed them would pass anything.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./browser.js";
import { startServer } from "./programs.js";

for (const [fault, cause, report] of [
  ["an uncaught error", () => setTimeout(() => null.thrown), /thrown|null/],
  ["an unhandled rejection", () => void Promise.reject(new Error("rejected")), /rejected/],
]) {
  test(`${fault} fails a test`, async (t) => {
    let end;
    const inner = { name: t.name, after: (hook) => (end = hook) };
    const page = await openPage(inner, (await startServer(t)).url, {
      prepare: `addEventListener("hashchange", ${cause})`,
    });
    try {
      await Promise.all([page.waitForEvent("pageerror"), page.evaluate("location.hash = 'rules'")]);
    } finally {
      await assert.rejects(end, report);
    }
  });
}
