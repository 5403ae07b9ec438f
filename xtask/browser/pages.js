// Making reports with the harness and opening them in Chromium. `cargo xtask viewer` says where both are.

import { execFileSync } from "node:child_process";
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
export async function open(file) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 680 }, offline: true });
  const [address, faults] = [pathToFileURL(join(folder, file)).href, []];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => request.url() !== address && faults.push(`asked for ${request.url()}`));
  await page.goto(address);
  await page.waitForSelector("#clock b, #notice:not([hidden])");
  return { page, faults };
}

/** Waits until what was asked for has been drawn. */
export function settle(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
