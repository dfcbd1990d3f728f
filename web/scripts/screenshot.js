// Takes the README's picture from a running server.

import { fileURLToPath } from "node:url";
import { launchChromium } from "./browsers.js";

const README_PICTURE = fileURLToPath(new URL("../../docs/dashboard.png", import.meta.url));

const [address, path = README_PICTURE] = process.argv.slice(2);
if (!address) {
  console.error("Usage: node web/scripts/screenshot.js http://127.0.0.1:8080/runs/1 [FILE.png]");
  process.exit(2);
}

const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1240, height: 1000 },
    deviceScaleFactor: 1.5,
  });
  await page.goto(address);
  await page.getByText("Live", { exact: true }).waitFor();
  await page.locator(".plot .line, .heat").first().waitFor();
  // The picture ends below the page's first chart or heat map.
  const card = await page.locator(".card:has(.plot, .heat)").first().boundingBox();
  const height = card ? card.y + card.height + 15 : 1000;
  await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: 1240, height } });
  console.log(path);
} finally {
  await browser.close();
}
