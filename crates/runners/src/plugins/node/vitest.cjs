// forerun's reporter for Vitest 2 to 4. A reporter on the command line replaces those of the config, so this one
// starts them again. In forerun's own runs it also chooses the files.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");
const { purpose, only, note, refuse, choose, noteResult } = require("./job.cjs");
const { measureCoverage, noteImports } = require("./vitest-coverage.cjs");

const TERMINAL_REPORTERS = ["default", "agent", "minimal", "basic", "verbose", "dot", "tree", "github-actions"];
const VERDICTS = { pass: "passed", fail: "failed" };

/** @param {string} name */
function importFromVitest(name) {
  return import(pathToFileURL(createRequire(fs.realpathSync(process.argv[1])).resolve(name)).href);
}

/** The reporters that Vitest would have started, each as an object or as a name with options. @param {any} vitest */
function configuredReporters(vitest) {
  const configured = [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat();
  const usual = process.env.GITHUB_ACTIONS === "true" ? ["default", "github-actions"] : ["default"];
  return (configured.length ? configured : usual).map((each) => (typeof each === "string" ? [each, {}] : each));
}

/** @param {any} vitest @param {[string, object]} reporter */
async function createReporter(vitest, [name, options]) {
  const builtIn = (await importFromVitest("vitest/node")).ReportersMap;
  const Known = (builtIn ?? (await importFromVitest("vitest/reporters")).ReportersMap)[name];
  const module = name === "html" ? "@vitest/ui/reporter" : name;
  const Reporter = Known ?? (await (vitest.import?.(module) ?? vitest.runner.executeId(module))).default;
  return new Reporter(options ?? {});
}

/** Starts the config's reporters. Returns whether it left one out. @param {any} vitest */
async function restoreReporters(vitest) {
  const configured = vitest.config.reporters.length === 1 ? configuredReporters(vitest) : [];
  const writesReports = purpose === "full" || purpose === "deciding";
  const wanted = configured.filter((each) => writesReports || TERMINAL_REPORTERS.includes(each[0]));
  const reporters = await Promise.all(wanted.map((each) => (Array.isArray(each) ? createReporter(vitest, each) : each)));
  vitest.config.reporters.unshift(...wanted);
  vitest.reporters.unshift(...reporters);
  await Promise.all(reporters.map((reporter) => reporter.onInit?.(vitest)));
  return wanted.length < configured.length;
}

/** @param {any} config A project's settings. */
function isolationOf({ isolate, pool, poolOptions, fileParallelism, maxWorkers, sequence }) {
  const ofPool = poolOptions?.[pool] ?? {};
  if (isolate === false || ofPool.isolate === false || ofPool.singleFork || ofPool.singleThread) {
    return "none";
  }
  const isSerial = fileParallelism === false || [maxWorkers, ofPool.maxForks, ofPool.maxThreads].includes(1);
  return isSerial || sequence?.groupOrder || sequence?.sequencer?.name !== "BaseSequencer" ? "serial" : "parallel";
}

/** @param {any} project */
function chooseFiles(project) {
  const glob = project.globTestFiles.bind(project);
  project.globTestFiles = async (...filters) => {
    const found = await glob(...filters);
    if (Array.isArray(found)) {
      return choose(found);
    }
    return { testFiles: choose(found.testFiles), typecheckTestFiles: choose(found.typecheckTestFiles) };
  };
}

/** Each test below a task, with its verdict. @param {any} task @returns {[string, string][]} */
function casesOf(task, path = []) {
  if (!task.tasks) {
    return [[path.join(" > "), VERDICTS[task.result?.state] ?? "skipped"]];
  }
  return task.tasks.flatMap((inner) => casesOf(inner, [...path, inner.name]));
}

module.exports = class {
  /** @param {any} vitest */
  async onInit(vitest) {
    this.vitest = vitest;
    const { config, projects } = vitest;
    if (purpose !== "full" || only) {
      ["shard", "watch"].filter((option) => config[option]).forEach((option) => refuse(`--${option}`));
      projects.forEach(chooseFiles);
    }
    const stops = config.bail === 1;
    if (purpose !== "full") {
      config.passWithNoTests = true;
      vitest.cache.results.writeToCache = async () => {};
    }
    if (only) {
      // A few files must not be held to the thresholds, nor raise them.
      config.coverage.thresholds = undefined;
    }
    if (purpose === "measure") {
      if ([vitest, ...projects].some((each) => each.config.globalSetup?.length)) {
        require("./uses.cjs").watchGlobalSetup();
      }
      projects.forEach((each) => each.config.setupFiles.unshift(require.resolve("./vitest-uses.cjs")));
      [vitest, ...projects].forEach((each) => (each.config.bail = 0));
      await measureCoverage(vitest);
    }
    const isolations = projects.map((project) => isolationOf(project.config));
    const isolation = ["none", "serial"].find((least) => isolations.includes(least)) ?? "parallel";
    const lacksCoverage = purpose === "trial" && config.coverage.reportOnFailure;
    const lacksReports = (await restoreReporters(vitest)) || Boolean(lacksCoverage);
    note("traits", { stops_at_first_failure: stops, isolation, lacks_reports: lacksReports });
  }

  // Vitest 2 calls the first of these, 4 the second, and 3 both.
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    const files = this.isDone ? [] : this.vitest.state.getFiles();
    const wasCutShort = this.vitest.config.bail > 0 && files.some((file) => file.result?.state === "fail");
    this.isDone = true;
    for (const file of files) {
      const [cases, verdict] = [casesOf(file), VERDICTS[file.result?.state] ?? "skipped"];
      // After --bail, a file can pass although some of its tests never ran.
      if (verdict === "failed" || !wasCutShort || (cases.length && cases.every((each) => each[1] === "passed"))) {
        const parts = [file.result?.duration, file.collectDuration, file.setupDuration, file.environmentLoad];
        noteResult(file.filepath, verdict, parts.reduce((sum, part) => sum + (part ?? 0), 0), cases);
      }
      if (purpose === "measure") {
        noteImports(this.vitest, file);
      }
    }
  }
};
