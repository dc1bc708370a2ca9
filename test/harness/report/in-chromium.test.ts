import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execaSync } from "execa";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copyRun, isInSmallGrid } from "../../copy-run.ts";
import { mpiwan, scratchFolder } from "../../run-cli.ts";

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: execaSync("sh", ["-c", "command -v chromium"]).stdout });
}, 60_000);
afterAll(() => browser.close(), 60_000);

/** Opens a run's report offline. `trouble` collects errors, and requests for anything but the page. */
async function openReport(run, ...words) {
  const file = join(scratchFolder(), "report.html");
  expect(await mpiwan(["report", run, "--out", file, ...words])).toMatchObject({ exitCode: 0 });
  const page = await browser.newPage({ offline: true });
  const [url, trouble] = [pathToFileURL(file).href, []];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on(
    "request",
    (request) => request.url() === url || request.url().startsWith("blob:") || trouble.push(request.url()),
  );
  await page.goto(url);
  const download = async (name, format) => {
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click(`#${name} [data-format=${format}]`)]);
    return readFileSync(await saved.path(), "utf8");
  };
  /** The text of an SVG file, as a strict XML parser reads it. */
  const svgText = (svg) =>
    page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
      return parsed.querySelector("parsererror")
        ? "not XML"
        : [...parsed.querySelectorAll("text")].map((each) => each.textContent).join("|");
    }, svg);
  return { page, trouble, download, svgText };
}

test("the paper's report opens offline, with every kind of figure, evaluate's numbers and working exports", async () => {
  const folder = join(scratchFolder(), "figures");
  const { page, trouble, download, svgText } = await openReport("paper", "--figures", folder, "--width-mm", "88");
  expect(await page.innerText("#findings")).toMatch(
    /median call[^]*RTT[^]*loss rate[^]*vacuous[^]*176 of its 176 cells/,
  );

  const figures = await page.$$eval("figure > svg", (all) =>
    all.map((svg) => {
      const frame = svg.getBoundingClientRect();
      const texts = [...svg.querySelectorAll("text")];
      const outside = texts.filter((text) => {
        const { left, right, top, bottom } = text.getBoundingClientRect();
        return left < frame.left - 1 || right > frame.right + 1 || top < frame.top - 1 || bottom > frame.bottom + 1;
      });
      const marks = [...svg.querySelectorAll("[aria-label=line] path")].flatMap((path) =>
        path.getAttribute("d").split("L"),
      ).length;
      return {
        name: svg.parentElement.id,
        marks,
        text: svg.textContent,
        outside: outside.map((text) => text.textContent),
      };
    }),
  );
  expect(figures.map(({ name }) => name).join(" ")).toBe(
    "times-by-rtt times-by-loss time-traces rtt-estimates rtt-regression loss-estimates loss-regression rtt-bleed rtt-fidelity loss-fidelity",
  );
  for (const { name, marks, text, outside } of figures) {
    expect(marks, name).toBeGreaterThan(50);
    expect(text, name).toMatch(/\((ms|s|%|repeats)\).*\((ms|s|%)\).*Emulator: local.*Message size: 32 KiB/);
    expect(outside, name).toEqual([]);
  }

  const { results } = JSON.parse((await mpiwan(["evaluate", "paper", "--json"])).stdout);
  for (const [target, decimals] of [
    ["rtt", 1],
    ["loss", 2],
  ]) {
    const shown = await page.$$eval(`#${target}-errors tbody tr`, (rows) =>
      rows.flatMap((row) => [...row.cells].slice(2, 9).map((cell) => cell.textContent)),
    );
    expect(shown).toEqual(results.filter((each) => each.target === target).map(({ rmse }) => rmse.toFixed(decimals)));
  }

  await page.fill("#times-by-rtt input", "120");
  expect(await download("times-by-rtt", "svg")).toMatch(/^<svg [^>]*width="120mm"/);
  const fromCommand = (file) => readFileSync(join(folder, file), "utf8");
  expect(await svgText(await download("rtt-estimates", "svg"))).toBe(await svgText(fromCommand("rtt-estimates.svg")));
  expect(await svgText(fromCommand("rtt-estimates.svg"))).toContain("GPR-F · poisson");
  expect(await download("time-traces", "csv")).toBe(fromCommand("time-traces.csv"));
  expect(fromCommand("time-traces.csv").split("\n")).toHaveLength(
    (await mpiwan(["export", "paper"])).stdout.split("\n").length + 1,
  );
  expect(await download("rtt-errors", "tex")).toMatch(/\\toprule[^]*periodic & [\d.]+ &/);
  expect(trouble).toEqual([]);
});

const MARKUP = `=</script></title></text><b id="made">&amp;'</b><!--`;

test("names and notes stay text", async () => {
  const edit = ({ manifest, attempts }) => {
    manifest.name = manifest.campaign.notes = manifest.links[0].hosts[0].mpi = MARKUP;
    attempts[0].verdict = { valid: false, faults: [{ check: "failed", message: MARKUP }] };
  };
  const { page, trouble, download } = await openReport(copyRun({ keep: isInSmallGrid, edit }));
  for (const place of ["h1", ".subtitle", "#invalid-attempts", "#provenance"])
    expect(await page.innerText(place)).toContain(MARKUP);
  expect(await page.locator("#made").count()).toBe(0);
  expect(await download("provenance", "csv")).toContain(`name,"'=</script>`);
  expect(trouble).toEqual([]);
});

test("a name inside a figure stays text, in the page and in the SVG", async () => {
  const [table, run] = ["times.csv", "run"].map((name) => join(scratchFolder(), name));
  writeFileSync(table, `distribution,seconds\n"${MARKUP.replaceAll('"', '""')}",1\n`);
  await mpiwan(["import", table, "--out", run]);
  const { page, trouble, download, svgText } = await openReport(run);
  expect(await page.textContent("#time-traces svg")).toContain(MARKUP);
  expect(await svgText(await download("time-traces", "svg"))).toContain(MARKUP);
  expect([await page.locator("#made").count(), trouble]).toEqual([0, []]);
});
