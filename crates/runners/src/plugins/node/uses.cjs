// Notes the files and folders that a test reads, and whether it starts another program.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");
const os = require("node:os");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const threads = require("node:worker_threads");
const { note, nameOf, realRoot } = require("./job.cjs");

const READING = ["readFile", "createReadStream", "copyFile"];
const LOOKING = ["exists", "stat", "lstat", "access", "readlink"];
const LISTING = ["readdir", "opendir"];
const UNTRACED = ["cp", "glob"];
const STARTING = ["spawn", "exec", "execFile", "fork"];
const EVERYTHING = { untraced: "everything" };
const NO_INPUTS = [os.tmpdir(), fs.realpathSync(os.tmpdir()), "/dev/", "/proc/", "/sys/"];

/** A file as an input, unless it is installed or temporary. @param {string} kind @param {unknown} given */
function inputsAt(kind, given) {
  const text = given?.protocol === "file:" ? fileURLToPath(String(given)) : given;
  if (typeof text !== "string" && !Buffer.isBuffer(text)) {
    return [];
  }
  const file = path.resolve(String(text));
  const name = nameOf(file) || ".";
  const isOutside = name.startsWith("../") || name === "..";
  const isInput = !/node_modules|\0/.test(file) && !(isOutside && NO_INPUTS.some((start) => file.startsWith(start)));
  return isInput ? [{ [kind]: isOutside ? file : name }] : [];
}

/** Jest and Vitest stat each script that they load. That counts as loading it, so its comments affect nothing. @param {unknown} file */
function lookedAt(file) {
  return inputsAt(/\.[cm]?[jt]sx?$/.test(String(file)) ? "module" : "file", file);
}

/** The files that Node itself has loaded, such as settings. No coverage is known of them. */
function requiredFiles() {
  return Object.keys(require.cache).flatMap((file) => inputsAt("file", file));
}

/** Where Jest and Vitest keep the snapshots of a file of tests. @param {string} file */
function snapshotsOf(file) {
  return inputsAt("file", path.join(path.dirname(file), "__snapshots__", `${path.basename(file)}.snap`));
}

/** @param {(inputs: object[]) => void} use */
function watch(use) {
  /** @param {any} owner @param {string[]} names @param {(...given: any[]) => object[]} inputsOf */
  function wrap(owner, names, inputsOf) {
    for (const name of names.flatMap((each) => [each, `${each}Sync`]).filter((each) => owner[each])) {
      const traps = ["apply", "construct"].map((trap) => [
        trap,
        (...call) => {
          use(inputsOf(...call[trap === "apply" ? 2 : 1]));
          return Reflect[trap](...call);
        },
      ]);
      owner[name] = new Proxy(owner[name], Object.fromEntries(traps));
    }
  }
  for (const owner of [fs, fs.promises]) {
    wrap(owner, READING, (file) => inputsAt("file", file));
    wrap(owner, LOOKING, lookedAt);
    wrap(owner, ["open"], (file, flags) => (/^[wa]x?$/.test(String(flags)) ? [] : lookedAt(file)));
    wrap(owner, LISTING, (folder, options) => (options?.recursive ? [EVERYTHING] : inputsAt("folder", folder)));
    wrap(owner, UNTRACED, () => [EVERYTHING]);
  }
  wrap(childProcess, STARTING, () => [EVERYTHING]);
  // A promisified exec goes past those functions.
  wrap(childProcess.ChildProcess.prototype, ["spawn"], () => [EVERYTHING]);
  wrap(threads, ["Worker"], () => [EVERYTHING]);
  // A server that the tests have not started may run the project's code.
  let isServing = false;
  wrap(net.Server.prototype, ["listen"], () => {
    isServing = true;
    return [];
  });
  wrap(net.Socket.prototype, ["connect"], () => (isServing ? [] : [EVERYTHING]));
  syncBuiltinESMExports();
}

/** Notes for all tests what the project's global setup uses, in the runner's main process. @returns {() => void} Ends that. */
function watchGlobalSetup() {
  let isWatching = true;
  watch((inputs) => {
    if (isWatching && inputs.length) {
      // To write a stack may read files.
      isWatching = false;
      const limit = Error.stackTraceLimit;
      Error.stackTraceLimit = 50;
      const frames = String(new Error().stack).split("\n");
      Error.stackTraceLimit = limit;
      if (frames.some((frame) => frame.includes(realRoot) && !frame.includes("node_modules"))) {
        note("footprint", { inputs });
      }
      isWatching = true;
    }
  });
  return () => (isWatching = false);
}

module.exports = { inputsAt, requiredFiles, snapshotsOf, watch, watchGlobalSetup };
