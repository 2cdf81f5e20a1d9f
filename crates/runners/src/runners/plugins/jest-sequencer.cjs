// Jest's sequencer: the project's own, and then forerun.
const { arrange } = require("./exchange.cjs");
const { testSequencer } = require("./jest.json");

const loaded = require(testSequencer);

module.exports = class extends (loaded.default ?? loaded) {
  /** @param {{path: string}[]} tests @returns {Promise<{path: string}[]>} */
  async sort(tests) {
    return arrange(await super.sort(tests), (test) => test.path);
  }
};
