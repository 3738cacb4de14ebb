// What no page may do.

/** Of `body {}`, which Playwright adds for a screenshot in Firefox, and the page's policy blocks. */
const SCREENSHOT_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";

/**
 * Gives a list that grows with each uncaught error, blocked resource, and request to any host but
 * those of `urls`.
 */
export function watchForFaults(context, urls) {
  const faults = [];
  const hosts = urls.map((url) => new URL(url).host);
  const note = (fault) => fault.includes(SCREENSHOT_STYLE) || faults.push(fault);
  context.on("weberror", (event) => note(`${event.error().message}\n${event.error().stack}`));
  context.on("console", (line) => /Content.Security.Policy/.test(line.text()) && note(line.text()));
  context.on("request", (one) => hosts.includes(new URL(one.url()).host) || note(one.url()));
  return faults;
}
