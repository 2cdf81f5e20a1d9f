// Node loads this before Jest. It adds a reporter to those that Jest has read from the project's config, since one
// on the command line would replace them. It also keeps forerun's own runs from writing reports.
const Module = require("node:module");
const { purpose, only, note, refuse, noteResult, noteCoverage } = require("./job.cjs");

const REFUSED = ["onlyFailures", "shard", "filter", "watch", "watchAll", "listTests"];
const TERMINAL_REPORTERS = ["default", "agent", "summary", "github-actions"];
const VERDICTS = { passed: "passed", failed: "failed" };
const MEASURING = {
  bail: 0,
  collectCoverage: true,
  collectCoverageFrom: [],
  coverageProvider: "babel",
  coverageReporters: [],
};

/** The settings for this run. @param {any} own The user's. @param {string | undefined} filter */
function settingsFrom(own, filter) {
  const settings = { ...own, filter: filter ?? own.filter, reporters: own.reporters ?? [["default", {}]] };
  let lacksReports = false;
  if (purpose !== "full" || only) {
    REFUSED.filter((option) => own[option]).forEach((option) => refuse(`--${option}`));
  }
  if (purpose !== "full" && purpose !== "deciding") {
    const reporters = settings.reporters.filter(([name]) => TERMINAL_REPORTERS.includes(name));
    lacksReports = reporters.length < settings.reporters.length;
    lacksReports ||= Boolean(own.json || own.testResultsProcessor || own.collectCoverage);
    Object.assign(settings, { reporters, json: false, outputFile: undefined, testResultsProcessor: undefined });
    Object.assign(settings, { collectCoverage: false, notify: false, passWithNoTests: true });
  }
  if (only) {
    // Some of the tests cannot reach the coverage of all.
    settings.coverageThreshold = undefined;
  }
  if (purpose !== "full") {
    // --onlyFailures reads what the sequencer keeps.
    const sequencer = require(own.testSequencer);
    (sequencer.default ?? sequencer).prototype.cacheResults = () => {};
  }
  const isolation = own.maxWorkers === 1 || own.runInBand ? "serial" : "parallel";
  note("traits", { stops_at_first_failure: own.bail === 1, isolation, lacks_reports: lacksReports });
  const reporters = [...settings.reporters, [__filename, {}]];
  return Object.freeze({ ...settings, reporters, ...(purpose === "measure" && MEASURING) });
}

/** @param {any[]} projects Their settings. */
function withTracing(projects) {
  process.env.FORERUN_JEST_RUNNERS = JSON.stringify(Object.fromEntries(projects.map((each) => [each.id, each.testRunner])));
  return projects.map((each) => Object.freeze({ ...each, testRunner: require.resolve("./jest-uses.cjs") }));
}

let endGlobalSetup = () => {};
const load = Module._load;
Module._load = function (name, ...rest) {
  const loaded = load.call(this, name, ...rest);
  if (name !== "jest-config" || !/@jest[\\/]core/.test(rest[0]?.filename)) {
    return loaded;
  }
  // The programs that tests start get the environment of the plain command.
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(`--require ${JSON.stringify(__filename)}`, "").trim();
  Module._load = load;
  /** @param {any} options The command line. */
  async function readConfigs(options, ...others) {
    const filter = options.filter?.startsWith(__dirname) ? options.filter : undefined;
    const { filter: _, ...withoutFilter } = options;
    const configs = await loaded.readConfigs(filter ? withoutFilter : options, ...others);
    if (purpose === "measure" && [configs.globalConfig, ...configs.configs].some((each) => each.globalSetup)) {
      endGlobalSetup = require("./uses.cjs").watchGlobalSetup();
    }
    const projects = purpose === "measure" ? withTracing(configs.configs) : configs.configs;
    return { ...configs, configs: projects, globalConfig: settingsFrom(configs.globalConfig, filter) };
  }
  return Object.create(loaded, { readConfigs: { value: readConfigs } });
};

module.exports = class {
  /** @param {{path: string}} test @param {any} result */
  onTestFileResult(test, result) {
    const hasFailed = result.numFailingTests > 0 || result.testExecError;
    const verdict = hasFailed ? "failed" : result.numPassingTests > 0 ? "passed" : "skipped";
    const cases = result.testResults.map((each) => [each.fullName, VERDICTS[each.status] ?? "skipped"]);
    noteResult(test.path, verdict, result.perfStats.runtime, cases);
    if (purpose === "measure" && result.coverage) {
      noteCoverage(test.path, result.coverage);
    }
  }

  onRunStart() {
    endGlobalSetup();
  }

  onRunComplete() {
    if (purpose === "measure") {
      note("footprint", { inputs: require("./uses.cjs").requiredFiles() });
    }
  }
};
