// Puts forerun behind Vitest's own sequencer, and tells it each test file's result and coverage.
const fs = require("node:fs");
const path = require("node:path");
const { job, arrange, addResult, addCoverage } = require("./exchange.cjs");

/**
 * Vitest merges the coverage of all files, so each file's share is handed to its provider again, alone.
 * @param {any} provider @param {boolean} isUsersOwn Whether the user asked for coverage too.
 */
function splitCoverage(provider, isUsersOwn) {
  const take = provider.onAfterSuiteRun.bind(provider);
  const generate = provider.generateCoverage.bind(provider);
  const shares = [];
  provider.onAfterSuiteRun = (share) => {
    shares.push(path.join(__dirname, `${shares.length}.share`));
    fs.writeFileSync(shares.at(-1), JSON.stringify(share));
    return take(share);
  };
  provider.generateCoverage = async (context) => {
    const whole = await generate(context);
    for (const file of shares.splice(0)) {
      const share = JSON.parse(fs.readFileSync(file, "utf8"));
      await provider.clean(false);
      await take(share);
      const coverage = JSON.parse(JSON.stringify(await generate({ allTestsRun: false })));
      const { root } = provider.ctx.getProjectByName(share.projectName ?? "").config;
      share.testFiles.forEach((test) => addCoverage(path.resolve(root, test), coverage));
    }
    return whole;
  };
  if (!isUsersOwn) {
    provider.reportCoverage = () => {};
  }
}

module.exports = class {
  /** @param {any} vitest */
  onInit(vitest) {
    vitest.config.sequence.sequencer = class extends vitest.config.sequence.sequencer {
      async sort(files) {
        return arrange(await super.sort(files), (file) => file.moduleId);
      }
    };
    if (job.collects && vitest.coverageProvider) {
      splitCoverage(vitest.coverageProvider, !vitest.config.coverage.reportsDirectory.endsWith("forerun-coverage"));
    }
  }

  /** @param {any} file */
  onTestModuleEnd(file) {
    const states = [...file.children.allTests()].map((test) => test.result().state);
    const { duration, collectDuration, setupDuration } = file.diagnostic();
    // After --bail, a file can pass although some of its tests never ran.
    const hasPassed = states.includes("passed") && !states.includes("pending");
    const state = file.state() === "failed" ? "failed" : hasPassed ? "passed" : undefined;
    if (state) {
      addResult(file.moduleId, state, duration + collectDuration + setupDuration);
    }
  }
};
