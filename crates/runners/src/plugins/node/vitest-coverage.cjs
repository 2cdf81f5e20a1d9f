// The lines that each of Vitest's files runs, and the modules that it imports.
const fs = require("node:fs");
const path = require("node:path");
const { note, nameOf, noteCoverage } = require("./job.cjs");
const { inputsAt, snapshotsOf } = require("./uses.cjs");

/** @param {string} root @param {string} provider */
function isInstalled(root, provider) {
  const folders = require("node:module")._nodeModulePaths(root);
  return folders.some((folder) => fs.existsSync(path.join(folder, `@vitest/coverage-${provider}`)));
}

/** Turns coverage on, with none of the project's settings for it. @param {any} vitest */
async function measureCoverage(vitest) {
  const provider = ["v8", "istanbul"].find((name) => isInstalled(vitest.config.root, name));
  if (!provider) {
    return;
  }
  const reportsDirectory = path.join(__dirname, "coverage");
  for (const { config } of [vitest, ...vitest.projects]) {
    Object.assign(config.coverage, { enabled: true, provider, reportsDirectory, all: false, reportOnFailure: true });
    Object.assign(config.coverage, { thresholds: undefined, reporter: [] });
  }
  // Up to version 3, null says that coverage is off for good.
  Reflect.set(vitest, "coverageProvider", undefined);
  await vitest.initCoverageProvider();
  await vitest.coverageProvider.clean(true);
  splitCoverage(vitest.coverageProvider);
}

/** Vitest merges the coverage of all files, so each file's share goes to the provider alone. @param {any} provider */
function splitCoverage(provider) {
  const take = provider.onAfterSuiteRun.bind(provider);
  const generate = provider.generateCoverage.bind(provider);
  const shares = [];
  provider.onAfterSuiteRun = (share) => {
    shares.push(path.join(__dirname, `${shares.length}.share`));
    fs.writeFileSync(shares.at(-1), JSON.stringify(share));
  };
  provider.generateCoverage = async () => {
    for (const file of shares.splice(0)) {
      const share = JSON.parse(fs.readFileSync(file, "utf8"));
      await provider.clean(false);
      await take(share);
      const coverage = JSON.parse(JSON.stringify(await generate({ allTestsRun: false })));
      const { root } = provider.ctx.getProjectByName(share.projectName ?? "").config;
      share.testFiles?.forEach((test) => noteCoverage(path.resolve(root, test), coverage));
    }
  };
  provider.reportCoverage = () => {};
}

/** Vite knows every import, also of JSON and of files that have no statement. @param {any} project @param {string[]} starts */
function importedFrom(project, starts) {
  const server = project.vite ?? project.server;
  const graphs = Object.values(server.environments ?? [server]).map((each) => each.moduleGraph);
  const modules = new Set(graphs.flatMap((graph) => starts.flatMap((start) => [...(graph.getModulesByFile(start) ?? [])])));
  for (const module of modules) {
    module.importedModules.forEach((imported) => modules.add(imported));
  }
  return [...starts.map((file) => ({ file })), ...modules];
}

/** @param {{file: string, id?: string}} module */
function inputsOf({ file, id }) {
  // A module with a query, such as ?raw, is used as text.
  const inputs = inputsAt(id?.includes("?") ? "file" : "module", file);
  // Vite looks for the files of a pattern itself.
  const hasPattern = inputs.length && fs.existsSync(file) && fs.readFileSync(file).includes("import.meta.glob");
  return hasPattern ? [{ untraced: "everything" }] : inputs;
}

/** @param {any} vitest @param {any} file */
function noteImports(vitest, file) {
  const project = vitest.getProjectByName(file.projectName ?? "");
  const modules = importedFrom(project, [file.filepath, ...project.config.setupFiles]);
  // These run where no coverage is measured.
  const settings = [vitest, project].flatMap((each) => [
    ...(each.vite ?? each.server).config.configFileDependencies,
    ...importedFrom(each, [each.config.globalSetup].flat()).map((module) => module.file),
  ]);
  const inputs = [
    ...modules.flatMap(inputsOf),
    ...settings.flatMap((setting) => inputsAt("file", setting)),
    ...snapshotsOf(file.filepath),
    { untraced: file.meta?.typecheck ? "everything" : "unused-files" },
  ];
  note("footprint", { name: nameOf(file.filepath), inputs });
}

module.exports = { measureCoverage, noteImports };
