// What forerun asks of this run of Jest or Vitest, and the journal in which it is answered.
const fs = require("node:fs");
const path = require("node:path");

/** @type {{root: string, request: {purpose: string, only: string[] | null}}} */
const { root, request } = require("./job.json");
const realRoot = fs.realpathSync(root);
const only = request.only && new Set(request.only);

/** @param {string} kind @param {unknown} content */
function note(kind, content) {
  fs.appendFileSync(path.join(__dirname, `${process.pid}.journal`), `${JSON.stringify({ [kind]: content })}\n`);
}

/** A file's path from the root of the repository. @param {string} file @returns {string} */
function nameOf(file) {
  return path.relative(realRoot, file).split(path.sep).join("/");
}

/** Ends a run of forerun's own before it starts. @param {string} option */
function refuse(option) {
  note("refusal", `the command has ${option}`);
  process.exit(0);
}

/** The files that are to run. A listing notes them, and runs none. @param {string[]} files @returns {string[]} */
function choose(files) {
  if (request.purpose === "list") {
    files.forEach((file) => note("listed", { test: nameOf(file) }));
    return [];
  }
  return files.filter((file) => !only || only.has(nameOf(file)));
}

/** @param {string} file @param {string} verdict @param {number} milliseconds @param {[string, string][]} cases */
function noteResult(file, verdict, milliseconds, cases) {
  const test = nameOf(file);
  note("outcome", { test, verdict, seconds: milliseconds / 1000 });
  // Only a failure before the full run has to be matched with its very case.
  for (const [name, verdict] of cases) {
    note("outcome", { test, case: ` > ${name}`.toWellFormed?.() ?? ` > ${name}`, verdict });
  }
}

/** @param {string} file @param {Record<string, any>} coverage Istanbul's data, by source file. */
function noteCoverage(file, coverage) {
  const lines = {};
  for (const [source, { statementMap, s: counts }] of Object.entries(coverage)) {
    const covered = Object.keys(counts).filter((statement) => counts[statement] > 0);
    lines[nameOf(source)] = covered.map((statement) => statementMap[statement].start.line);
  }
  note("footprint", { name: nameOf(file), lines });
}

module.exports = { purpose: request.purpose, only, realRoot, note, nameOf, refuse, choose, noteResult, noteCoverage };
