// Every Node behind `npm test` loads this first. If it is about to be Jest or Vitest, forerun runs that command instead.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const RUNNERS = /[\\/](jest(-cli)?[\\/]bin[\\/]jest\.js|vitest[\\/]vitest\.mjs)$/;
const shims = path.join(__dirname, "shims");
const folders = process.env.PATH.split(path.delimiter).filter((folder) => folder !== shims);
const script = process.argv[1] && fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : "";

if (RUNNERS.test(script)) {
  process.env.PATH = folders.join(path.delimiter);
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replaceAll(`--require ${JSON.stringify(__filename)}`, "").trim();
  const [forerun, ...words] = require("./job.json").handover;
  const command = [process.execPath, ...process.execArgv, script, ...process.argv.slice(2)];
  const { status, error } = spawnSync(forerun, [...words, ...command], { stdio: "inherit" });
  if (!error) {
    process.exit(status ?? 1);
  }
} else {
  // The shim that started this Node has taken itself off the path.
  process.env.PATH = [shims, ...folders].join(path.delimiter);
}
