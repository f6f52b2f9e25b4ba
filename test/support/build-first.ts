import { buildScripts } from '../../scripts/build-scripts.js';

export async function setup(project) {
  await buildScripts();
  project.onTestsRerun(buildScripts);
}
