// Takes the README's picture: the moment at which the archer runs.

import { browser, harness, open, settle } from "./pages.js";

harness("run", "ambush", "-q", "--ticks", "60", "--report", "ambush.html");
const { page } = await open("ambush.html");
await page.setViewportSize({ width: 1366, height: 800 });
await page.getByRole("button", { name: "Archer stops shooting" }).click();
await page.mouse.move(0, 0);
await settle(page);
await page.screenshot({ path: process.argv[2] });
await browser.close();
