// The report, tried as a designer would.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { browser, folder, harness, open, settle } from "./pages.js";

after(() => browser.close());

const text = (page, selector) => page.locator(selector).textContent();
const tickOf = async (page) => Number((await text(page, "#clock")).match(/tick (\d+)/)[1]);
const linesOf = (file) => readFileSync(join(folder, file), "utf8").trim().split("\n").map((line) => JSON.parse(line));

async function choose(page, name) {
  await page.selectOption("#who", { label: name });
  await page.waitForFunction((name) => document.getElementById("headline").textContent.startsWith(`${name} `), name);
}

async function press(page, ...keys) {
  await page.evaluate(() => document.activeElement.blur());
  for (const key of keys) await page.keyboard.press(key);
  await settle(page);
}

/** The page must say of `who` at its present tick what `explain` says from the trace. */
async function assertExplains(page, trace, who) {
  const [{ sections }] = harness("explain", trace, "--who", who, "--tick", String(await tickOf(page)));
  const sentences = Object.values(sections).flat().map(({ text }) => text);
  assert.notDeepEqual(sentences, []);
  assert.deepEqual(await page.locator("#panel .link p").allTextContents(), sentences);
}

const runs = [...harness("list").map(({ name }) => [name, "run", name, "-q", "--ticks", "200"]), ["duel", "duel"]];
for (const [name, ...command] of runs) {
  test(`the report of ${name} scrubs, and tells of a character what the trace does`, async () => {
    harness(...command, "--trace", `${name}.jsonl`, "--report", `${name}.html`);
    const [header, ...lines] = linesOf(`${name}.jsonl`);
    const { page, faults } = await open(`${name}.html`);
    assert.equal(await text(page, "h1"), header.title);

    const offered = await page.locator("#who option").allTextContents();
    const choices = lines.filter(({ kind, starts, who }) => kind === "choice" && starts && offered.includes(who));
    const { who, tick } = choices[Math.floor(choices.length * 0.6)];
    await choose(page, who);
    await page.fill("#scrubber", String(tick));
    await settle(page);
    assert.equal(await tickOf(page), tick);
    await assertExplains(page, `${name}.jsonl`, who);
    const mood = lines.findLast((line) => line.kind === "mood" && line.who === who && line.tick <= tick)?.mood ?? "";
    assert.ok((await text(page, "#mood")).endsWith(mood.replaceAll("_", " ")));

    await press(page, "2");
    assert.ok(await page.locator("#panel :is(.node.running, .node.success, .behavior.selected, .row.chosen), #panel p:has-text('because')").count());
    await press(page, "3", "l", "+", "End", "l", "ArrowLeft");
    assert.equal(await tickOf(page), lines.at(-1).tick - 1);
    assert.equal(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight && document.documentElement.scrollWidth <= innerWidth), true);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

for (const [name, event, who, answer] of [
  ["ambush", "Archer stops shooting and runs", "Archer", /turned from calm to afraid.*fear over "a threat"/],
  ["stealth", "Thief takes the long way", "Thief", /the shortest way.*lost on "exposure"/],
]) {
  test(`two clicks answer why ${event}`, async () => {
    const { page, faults } = await open(`${name}.html`);
    await page.getByRole("button", { name: "Key", exact: true }).click();
    await page.getByRole("button", { name: event }).click();
    await page.waitForFunction((who) => document.getElementById("headline").textContent.startsWith(who), who);
    await settle(page);
    assert.match(await text(page, "#panel"), answer);
    await assertExplains(page, `${name}.jsonl`, who);
    assert.deepEqual(faults, []);
  });
}

test("routes, thoughts and heat each change the map, and it plays and pauses", async () => {
  const { page } = await open("stealth.html");
  await page.fill("#scrubber", "130");
  const pictures = new Set();
  for (const control of [null, page.getByLabel("Routes"), page.getByLabel("Thoughts"), page.getByRole("button", { name: "none" })]) {
    await control?.click();
    await settle(page);
    pictures.add(await page.locator("#map").evaluate((canvas) => canvas.toDataURL()));
  }
  assert.equal(pictures.size, 4);
  await press(page, "Home", " ");
  await page.waitForFunction(() => document.getElementById("scrubber").valueAsNumber > 2);
  await press(page, " ");
  const paused = await tickOf(page);
  await page.waitForTimeout(300);
  assert.equal(await tickOf(page), paused);
});

test("a name that looks like markup shows as that text, and a click on the map chooses", async () => {
  const name = "</script><b>";
  writeFileSync(join(folder, "markup.toml"), `
    title = "</title><b>title"
    ticks = 6
    map.rows = "..."
    actions."<b>wave" = { duration = 1, text = "{self} waves." }
    characters.Ann = { start = [0, 0] }
    characters."${name}" = { start = [1, 0], brain.root = { action = "<b>wave" } }`);
  harness("run", "markup.toml", "--report", "markup.html");
  const { page, faults } = await open("markup.html");
  await page.click("#map");
  await page.waitForFunction(() => !document.getElementById("headline").textContent.startsWith("Ann"));
  assert.equal(await page.title(), "</title><b>title");
  assert.equal(await text(page, "#headline"), `${name} is busy with "<b>wave".`);
  assert.equal(await page.locator(".event span").first().textContent(), `${name} waves.`);
  for (const tab of ["1", "2"]) {
    await press(page, tab);
    assert.match(await text(page, "#panel"), /<b>wave/);
    assert.equal(await page.locator(":is(h1, #events, #character) b").count(), 0);
  }
  assert.deepEqual(faults, []);
});

test("a report of too many characters says that it is thinned", async () => {
  writeFileSync(join(folder, "many.toml"), 'ticks = 2\nmap.rows = "..."\ncharacters.Extra = { start = [0, 0], count = 900 }');
  harness("run", "many.toml", "-q", "--report", "many.html");
  const { page, faults } = await open("many.html");
  assert.equal(await text(page, "#notice"), "This replay is thinned: it shows 300 of 900 characters.");
  assert.deepEqual(faults, []);
});
