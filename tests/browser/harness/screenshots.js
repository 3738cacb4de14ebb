// Pictures of a test's pages as it leaves them, if PARLOR_SCREENSHOTS names a folder.

import { join } from "node:path";

const folder = process.env.PARLOR_SCREENSHOTS;

export async function saveScreenshots(test, browserName, pages) {
  if (!folder) return;
  const title = test.name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
  for (const [index, page] of pages.entries()) {
    const path = join(folder, `${title}-${index + 1}-${browserName}.png`);
    if (!page.isClosed()) await page.screenshot({ path, fullPage: true, caret: "initial" });
  }
}
