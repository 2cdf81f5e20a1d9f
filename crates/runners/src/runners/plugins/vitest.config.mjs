// The project's own config, with forerun's reporter. `own` is imported above this line.
/** @param {object} environment @param {any} forerun The reporter's path, and what to do about coverage. */
async function withForerun(environment, forerun) {
  const config = await (typeof own === "function" ? own(environment) : own);
  const test = { ...config.test };
  const usual = process.env.GITHUB_ACTIONS === "true" ? ["default", "github-actions"] : ["default"];
  test.reporters = [...[test.reporters ?? usual].flat(), forerun.reporter];
  if (forerun.coverage && !test.coverage?.enabled) {
    test.coverage = { provider: forerun.provider, ...test.coverage, enabled: true, reportsDirectory: forerun.coverage };
  }
  return { ...config, test };
}
