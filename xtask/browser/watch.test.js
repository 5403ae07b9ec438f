// `watch`, with real edits and a real growing trace; and the page in Firefox.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { browser, folder, harness, shows, text, tickOf, watch } from "./pages.js";

after(() => browser.close());

const scene = (second) => `title = "Bang"
ticks = 60
map.rows = "........"
events.bang.action = "bang"
timeline = [{ at = ${second}, event = "bang", text = "Bang!" }]
actions.hide = { duration = 50 }
characters.Bob = { start = [4, 0] }
characters.Ann = { start = [0, 0], profile = "ann.toml", brain.root = { when = "fear > 0.3", do.action = "hide" } }
`;

test("a saved edit is played at once, at the same tick and character, and a bad file stops nothing", async (context) => {
  const [main, profile] = ["bang.toml", "ann.toml"].map((name) => join(folder, name));
  const ann = 'moods = ["calm", "afraid"]\nrules.bang = { action = "bang", feel.fear = 0.9 }\n';
  writeFileSync(main, scene(17));
  writeFileSync(profile, ann);
  const page = await browser.newPage();
  await page.goto(`${await watch(context, "bang.toml")}#tick=30&who=Ann`);
  await shows(page, "#mood", "calm");

  writeFileSync(main, scene(12));
  await shows(page, "#report", "Ann now turns afraid at 12 s, not 17 s.");
  await shows(page, "#mood", "afraid");
  assert.deepEqual([await tickOf(page), await text(page, "#who :checked")], [30, "Ann"]);

  writeFileSync(profile, ann.slice(0, -12));
  await shows(page, "#report", "ann.toml:2");
  rmSync(profile);
  await shows(page, "#report", "no such file");
  assert.match(await text(page, "#mood"), /afraid/);
  writeFileSync(profile, ann.replace("0.9", "0"));
  await shows(page, "#report", "Ann no longer turns afraid");
  assert.equal(await text(page, "#live"), "Live");
});

test("a trace is followed as it grows, in the middle of a line too, and when it is written anew", async (context) => {
  harness("run", "ambush", "-q", "--trace", "whole.jsonl");
  const [whole, file] = [readFileSync(join(folder, "whole.jsonl"), "utf8"), join(folder, "growing.jsonl")];
  const upTo = (tick) => whole.indexOf(`{"tick":${tick + 1},`) + 20;
  const page = await browser.newPage();
  await page.goto(await watch(context, "growing.jsonl"));
  await shows(page, "#report", "no such file");
  writeFileSync(file, whole.slice(0, upTo(10)));
  await shows(page, "#clock", "tick 10");
  await page.selectOption("#who", { label: "Archer" });
  appendFileSync(file, whole.slice(upTo(10), upTo(24)));
  await shows(page, "#clock", "tick 24");
  await shows(page, "#headline", "Archer stops shooting and runs");
  assert.equal(await page.isVisible("#report"), false);

  // Whoever has gone back in time is left there.
  await page.fill("#scrubber", "5");
  appendFileSync(file, whole.slice(upTo(24), upTo(30)));
  await shows(page, "#subtitle", "31 ticks");
  assert.equal(await tickOf(page), 5);
  harness("run", "stranger", "-q", "--trace", "growing.jsonl");
  await page.waitForFunction(() => !document.querySelector("h1").textContent.includes("Ambush"));
});

test("it serves only its own page, and only to this machine's own", async (context) => {
  const address = new URL(await watch(context, "stranger"));
  assert.equal(address.hostname, "127.0.0.1");
  const code = (options) => new Promise((resolve) => request(address, options, (response) => resolve(response.resume().statusCode)).end());
  assert.equal(await code({}), 200);
  assert.equal(await code({ path: "/status", headers: { origin: address.origin } }), 200);
  assert.equal(await code({ headers: { host: `example.test:${address.port}` } }), 403);
  assert.equal(await code({ path: "/status", headers: { origin: "http://example.test" } }), 403);
  assert.equal(await code({ path: "/../bang.toml" }), 404);
  assert.equal(await code({ method: "POST" }), 404);
});

test("Firefox shows the page, explains, and follows an edit", async (context) => {
  writeFileSync(join(folder, "fox.toml"), scene(5).replace('"ann.toml"', '{ moods = ["calm", "afraid"], rules.bang = { action = "bang", feel.fear = 0.9 } }'));
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  context.after(() => firefox.close());
  const [page, faults] = [await firefox.newPage(), []];
  page.on("pageerror", (error) => faults.push(String(error)));
  await page.goto(`${await watch(context, "fox.toml")}#tick=14&who=Ann`);
  await shows(page, "#headline", "afraid");
  for (const key of "234+1") await page.keyboard.press(key);
  await shows(page, "#panel", "fear > 0.3");
  writeFileSync(join(folder, "fox.toml"), readFileSync(join(folder, "fox.toml"), "utf8").replace("at = 5", "at = 9"));
  await shows(page, "#report", "at 9 s, not 5 s");
  await shows(page, "#mood", "calm");
  assert.deepEqual(faults, []);
});
