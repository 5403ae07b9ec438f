// Making reports with the harness and opening them in Chromium. `cargo xtask viewer` says where both are.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "affect-viewer-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

/** The JSON Lines that a command prints. */
export function harness(...words) {
  const printed = execFileSync(process.env.HARNESS, [...words, "--json"], { cwd: folder, maxBuffer: 1 << 30, encoding: "utf8" });
  return printed.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

/** A report on a small laptop's screen. `faults` gathers its console errors and every request but that for itself. */
export async function open(file, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, offline: true });
  const [address, faults] = [pathToFileURL(join(folder, file)).href, []];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => !request.url().startsWith(address) && faults.push(`asked for ${request.url()}`));
  await page.goto(address + hash);
  await page.waitForSelector("#clock b, #notice:not([hidden])");
  return { page, faults };
}

/** Waits until what was asked for has been drawn. */
export function settle(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export const text = (page, selector) => page.locator(selector).textContent();
export const tickOf = async (page) => Number((await text(page, "#clock")).match(/tick (\d+)/)[1]);

/** Waits until an element holds some words. */
export async function shows(page, selector, words) {
  const read = () => page.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);
  for (const patience = Date.now() + 30_000; !(await read()).includes(words); await new Promise((resume) => setTimeout(resume, 25))) {
    if (Date.now() > patience) throw new Error(`${selector} does not show "${words}", but "${await read()}"`);
  }
}

/** Starts `watch` until the test ends, and gives the address that it serves. */
export function watch(context, ...words) {
  const server = spawn(process.env.HARNESS, ["watch", ...words, "--json"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => server.kill());
  return new Promise((resolve, reject) => {
    server.stdout.once("data", (line) => resolve(JSON.parse(line).address));
    server.once("exit", reject);
  });
}
