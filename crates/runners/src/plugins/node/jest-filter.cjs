// Jest's --filter. Up to version 29 it wants objects, and since then paths, so each file is given as both.
const { choose } = require("./job.cjs");

/** @param {string[]} files */
module.exports = (files) => ({ filtered: choose(files).flatMap((test) => [test, { test }]) });
