// Each of Vitest's workers loads this first while it is measured. It notes what a file of tests reads or starts.
const { note, nameOf } = require("./job.cjs");
const { watch } = require("./uses.cjs");

const noted = new Set();
watch((inputs) => {
  const file = globalThis.__vitest_worker__?.filepath;
  const key = JSON.stringify([file, inputs]);
  if (inputs.length && !noted.has(key)) {
    noted.add(key);
    note("footprint", { name: file ? nameOf(file) : "", inputs });
  }
});
