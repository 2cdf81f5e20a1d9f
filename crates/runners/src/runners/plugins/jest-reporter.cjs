// Tells forerun each test file's result. Reporters on Jest's command line replace those of its
// config and cannot have options, so this one also starts the config's reporters that have some.
const { pathToFileURL } = require("node:url");
const { job, addResult, addCoverage } = require("./exchange.cjs");
const { reporters } = require("./jest.json");

module.exports = class {
  /** @param {object} globalConfig @param {object} _options @param {object} context */
  constructor(globalConfig, _options, context) {
    this.others = [];
    this.started = Promise.all(
      reporters.map(async ([file, options]) => {
        const loaded = (await import(pathToFileURL(file).href)).default;
        this.others.push(new (loaded.default ?? loaded)(globalConfig, options, context));
      }),
    );
    for (const hook of ["onRunStart", "onTestCaseStart", "onTestCaseResult", "onRunComplete"]) {
      this[hook] = (...values) => this.tellOthers([hook], values);
    }
  }

  /** @param {string[]} names A hook's names, the newest first. @param {unknown[]} values */
  async tellOthers(names, values) {
    await this.started;
    for (const other of this.others) {
      await other[names.find((name) => other[name])]?.(...values);
    }
  }

  /** @param {{path: string}} test */
  onTestFileStart(test) {
    addResult(test.path, "started");
    return this.tellOthers(["onTestFileStart", "onTestStart"], [test]);
  }

  /** @param {{path: string}} test @param {any} result @param {object} all */
  onTestFileResult(test, result, all) {
    const hasFailed = result.numFailingTests > 0 || result.testExecError;
    const state = hasFailed ? "failed" : result.numPassingTests > 0 ? "passed" : "skipped";
    addResult(test.path, state, result.perfStats.runtime);
    if (job.collects && result.coverage) {
      addCoverage(test.path, result.coverage);
    }
    return this.tellOthers(["onTestFileResult", "onTestResult"], [test, result, all]);
  }

  /** @returns {Error | undefined} */
  getLastError() {
    return this.others.map((other) => other.getLastError?.()).find(Boolean);
  }
};
