// Stands in for a project's test runner while Jest is measured, and notes what each file of tests uses.
const { note, nameOf } = require("./job.cjs");
const { inputsAt, requiredFiles, snapshotsOf, watch } = require("./uses.cjs");

const runners = JSON.parse(process.env.FORERUN_JEST_RUNNERS);
const used = new Set();
/** @param {object[]} inputs */
const use = (inputs) => inputs.forEach((input) => used.add(JSON.stringify(input)));
watch(use);

/** Jest reads each module of a file of tests into one of two maps, which it may clear. @param {any} runtime */
function watchModules(runtime) {
  const { strings = runtime._cacheFS, buffers = runtime._cacheFSBuffer } = runtime.fileCache ?? {};
  use([{ untraced: strings ? "unused-files" : "everything" }]);
  for (const files of [strings, buffers].filter(Boolean)) {
    files.forEach((_, file) => use(inputsAt("module", file)));
    files.set = (file, content) => {
      use(inputsAt("module", file));
      return Map.prototype.set.call(files, file, content);
    };
  }
}

/** @param {any} config The project's. @param {any} runtime @param {string} file */
module.exports = async (globalConfig, config, environment, runtime, file, ...rest) => {
  const runner = require(runners[config.id]);
  watchModules(runtime);
  try {
    return await (runner.default ?? runner)(globalConfig, config, environment, runtime, file, ...rest);
  } finally {
    use([...requiredFiles(), ...snapshotsOf(file), ...inputsAt("module", file)]);
    note("footprint", { name: nameOf(file), inputs: [...used].map((input) => JSON.parse(input)) });
    used.clear();
  }
};
