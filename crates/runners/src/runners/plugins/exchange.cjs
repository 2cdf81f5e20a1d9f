// What forerun's plugins for Jest and Vitest share. To them a test is a whole file.
const fs = require("node:fs");
const path = require("node:path");

/** @type {{root: string, collects: boolean, is_quiet: boolean}} */
const job = JSON.parse(fs.readFileSync(path.join(__dirname, "job.json"), "utf8"));
const root = fs.realpathSync(job.root);
const LONGEST_WAIT_MS = 120_000;

/** @param {string} file @returns {string} */
function nameOf(file) {
  return path.relative(root, file).split(path.sep).join("/");
}

/**
 * The items as forerun wants them, or as they are if it gives no answer.
 * @template T @param {string} question @param {T[]} items @param {(item: T) => string} fileOf @returns {Promise<T[]>}
 */
async function ask(question, items, fileOf) {
  // One file can be in several projects, and then those must share a worker.
  const byName = new Map();
  for (const item of items) {
    const name = nameOf(fileOf(item));
    byName.set(name, [...(byName.get(name) ?? []), item]);
  }
  const tests = [...byName.keys()];
  const stem = path.join(__dirname, `${process.pid}-${question}`);
  fs.writeFileSync(`${stem}.unsent`, JSON.stringify({ tests, files: tests, ties: tests.map((_, position) => position) }));
  fs.renameSync(`${stem}.unsent`, `${stem}.${question}`);
  for (const asked = Date.now(); Date.now() - asked < LONGEST_WAIT_MS; ) {
    if (fs.existsSync(`${stem}.answer`)) {
      const wanted = JSON.parse(fs.readFileSync(`${stem}.answer`, "utf8"));
      fs.unlinkSync(`${stem}.answer`);
      return wanted ? wanted.flatMap((position) => byName.get(tests[position])) : items;
    }
    await new Promise((resume) => setTimeout(resume, 1));
  }
  return items;
}

/** @template T @param {T[]} items @param {(item: T) => string} fileOf @returns {Promise<T[]>} */
async function arrange(items, fileOf) {
  return ask("select", await ask("order", items, fileOf), fileOf);
}

/** @param {string} extension @param {object} fields */
function addLine(extension, fields) {
  fs.appendFileSync(path.join(__dirname, `${process.pid}.${extension}`), `${JSON.stringify(fields)}\n`);
}

/** @param {string} file @param {"started" | "skipped" | "passed" | "failed"} state @param {number} [milliseconds] */
function addResult(file, state, milliseconds) {
  addLine("results", { test: nameOf(file), state, seconds: milliseconds === undefined ? null : milliseconds / 1000 });
}

/** @param {string} file @param {Record<string, any>} coverage Istanbul's data, by source file. */
function addCoverage(file, coverage) {
  const files = {};
  for (const [source, { statementMap, s: counts }] of Object.entries(coverage)) {
    files[source] = Object.keys(counts)
      .filter((statement) => counts[statement] > 0)
      .map((statement) => statementMap[statement].start.line);
  }
  addLine("coverage", { test: nameOf(file), files });
}

module.exports = { job, arrange, addResult, addCoverage };
