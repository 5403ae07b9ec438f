// How big the report of a long run is, and how fast it scrubs.

import { statSync } from "node:fs";
import { join } from "node:path";
import { browser, folder, harness, open } from "./pages.js";

const timed = async (work) => {
  const start = performance.now();
  return [await work(), ((performance.now() - start) / 1000).toFixed(1)];
};

for (const ticks of [10_000, 20_000]) {
  const [, making] = await timed(() => harness("run", join(import.meta.dirname, "brawl.toml"), "-q", "--ticks", String(ticks), "--report", "large.html"));
  const [{ page, faults }, opening] = await timed(() => open("large.html"));
  const frames = await page.evaluate(async (ticks) => {
    const [scrubber, frames] = [document.getElementById("scrubber"), []];
    for (let step = 1; step <= 300; step++) {
      const start = performance.now();
      scrubber.value = String((step * 7919) % ticks);
      scrubber.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
      frames.push(performance.now() - start);
    }
    return frames.sort((a, b) => a - b);
  }, ticks);
  const megabytes = (statSync(join(folder, "large.html")).size / 1e6).toFixed(1);
  console.log(`50 characters, ${ticks} ticks: ${megabytes} MB, made in ${making} s, opened in ${opening} s`);
  console.log(`  a frame after a jump takes ${frames[150].toFixed(1)} ms at the median, and ${frames[285].toFixed(1)} ms at the 95th percentile`);
  console.log(`  ${(await page.locator("#notice").textContent()) || "Nothing is thinned."}`, ...faults);
  await page.close();
}
await browser.close();
