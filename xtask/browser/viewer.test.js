// The report, tried as a designer would.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { browser, folder, harness, open, settle, shows, text, tickOf } from "./pages.js";

after(() => browser.close());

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
  assert.equal(await text(page, "#headline"), `${name} is busy with "<b>wave"; it is exuberant.`);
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

test("during play a click on an event is never lost, and the address keeps up", async () => {
  const { page } = await open("crowd.html", "#tick=30");
  const { x, y } = await page.locator("#event-scroll").boundingBox();
  for (let round = 0; round < 5; round++) {
    await page.click("#play");
    await page.mouse.move(x + 120, y + 60);
    await settle(page);
    const time = await page.evaluate(([x, y]) => document.elementFromPoint(x, y).closest(".event").querySelector("time").textContent, [x + 120, y + 60]);
    await page.mouse.click(x + 120, y + 60, { delay: 150 });
    await settle(page);
    assert.deepEqual([await page.getAttribute("#play", "aria-label"), await text(page, "#clock b")], ["Play", time]);
  }
  await page.selectOption("#speed", "1");
  const before = await tickOf(page);
  await page.click("#play");
  await page.waitForFunction((before) => location.hash.match(/tick=(\d+)/)[1] > before + 1 && document.getElementById("play").ariaLabel === "Pause", before);
});

test("the keys still work after a dropdown, and Tab gets past the events", async () => {
  const { page } = await open("ambush.html", "#tick=24&who=Archer");
  for (const dropdown of ["#who", "#speed"]) {
    await page.focus(dropdown);
    for (const key of ["2", "1", "Home", "End"]) await page.keyboard.press(key);
    await settle(page);
    assert.deepEqual([await page.inputValue("#speed"), await page.locator("#who :checked").textContent(), await tickOf(page)], ["4", "Archer", 199]);
  }
  await page.focus("#filters button:last-child");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Tab");
  await settle(page);
  assert.ok((await tickOf(page)) < 199);
  assert.equal(await page.evaluate(() => document.activeElement.closest("section").id), "world");
});

test("the answer comes first with its figures folded, names are links, and zoom keeps the chosen one in view", async () => {
  const { page } = await open("ambush.html", "#tick=24&who=Archer");
  assert.match(await text(page, "#headline"), /^Archer .* because it is afraid, most of all from fear over "a threat"\.$/);
  assert.equal(await page.locator("#panel p.detail:visible").count(), 0);
  await press(page, ..."++++++", "ArrowRight", "ArrowRight");
  assert.match(await page.getAttribute("#map", "aria-label"), /Archer in view/);
  await page.locator("#panel .name", { hasText: "Orc Boss" }).first().click();
  await shows(page, "#who :checked", "Orc Boss");
  await settle(page);
  assert.match(await page.getAttribute("#map", "aria-label"), /Orc Boss in view/);
});

test("no label is cut off, and no two moods differ by colour alone", async () => {
  for (const [name] of runs) {
    const { page } = await open(`${name}.html`, "#tick=40");
    const cut = await page.$$eval("h1, #legend, #lanes *, #headline, .switch, #clock", (all) => (
      all.filter((one) => one.clientWidth && (one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 2)).map((one) => one.textContent)
    ));
    assert.deepEqual(cut, [], name);
    const letters = await page.locator("#legend .token:first-child").allTextContents();
    assert.equal(new Set(letters).size, letters.length, name);
    await page.close();
  }
});

test("a page that was cut short, or an unknown character, says so", async () => {
  const whole = readFileSync(join(folder, "ambush.html"), "utf8");
  for (const share of [0.2, 0.99]) {
    writeFileSync(join(folder, "cut.html"), whole.slice(0, whole.length * share));
    const page = await browser.newPage();
    await page.goto(`file://${join(folder, "cut.html")}`);
    await page.getByText("This page was cut short").waitFor();
  }
  assert.match(await text((await open("ambush.html", "#who=Merlin")).page, "#notice"), /nobody called “Merlin”/);
});

test("a relation is there from the start, and each step has its memory and its tellers", async () => {
  const village = (await open("village.html", "#tick=0&who=Skinny+Merchant")).page;
  await press(village, "3");
  assert.match(await text(village, "#panel"), /Bearded Merchant−0\.50/);
  harness("run", "tavern", "-q", "--report", "days.html");
  const { page } = await open("days.html", "#tick=2500&who=Rose");
  await press(page, "3");
  assert.equal(await text(page, "#clock b"), "Day 2, 23:40");
  assert.match(await text(page, "#panel"), /over "steal" by Finn on Marta\. It remembers that.*Agnes tells Rose\..*Wren, at first hand, tells Agnes\./);
  await press(page, "4");
  const before = await page.locator("#map").evaluate((canvas) => canvas.toDataURL());
  await page.locator(".rumour").first().click();
  await settle(page);
  assert.notEqual(await page.locator("#map").evaluate((canvas) => canvas.toDataURL()), before);
  assert.ok(await page.locator(".regards td[title^='Rose → Finn: −']").count());
});

test("a character's own list has what was done to it and how it went, and key events have deaths and what started a scare", async () => {
  const rows = async (page, filter) => {
    await page.getByRole("button", { name: filter, exact: true }).click();
    await settle(page);
    return (await page.locator(".event span").allTextContents()).join("\n");
  };
  const death = linesOf("skirmish.jsonl").find(({ kind, text }) => kind === "left" && text.includes("kills"));
  const { page } = await open("skirmish.html", `#${new URLSearchParams({ tick: death.tick, who: death.who })}`);
  assert.match(await rows(page, "Chosen"), new RegExp(`wounds ${death.who}[^]*${death.who} is gone: .* kills ${death.who}.*$`));
  assert.match(await rows(page, "Key"), new RegExp(`kills ${death.who}`));
  assert.match(await rows((await open("crowd.html")).page, "Key"), /^Something white rises.*\n.* turns afraid/);
});

test("cones, sounds and a whole crowd are drawn", async () => {
  for (const [name, tick, control] of [["heist", 45, "Senses"], ["crowd", 40, "none"]]) {
    const { page } = await open(`${name}.html`, `#tick=${tick}`);
    const before = await page.locator("#map").evaluate((canvas) => canvas.toDataURL());
    await page.getByText(control, { exact: true }).click();
    await settle(page);
    assert.notEqual(await page.locator("#map").evaluate((canvas) => canvas.toDataURL()), before);
  }
  harness("run", "crowd", "-q", "--characters", "1000", "--ticks", "4", "--report", "thousand.html");
  const { page } = await open("thousand.html");
  await press(page, "4");
  assert.match(await text(page, "#panel"), /calm1,000/);
});
