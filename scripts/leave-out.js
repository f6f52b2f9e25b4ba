/**
 * Effect's command line holds prompts, a wizard and shell completions, which only its own flags lead to. Those flags are
 * switched off in src/cli/shell/parse.ts, but every start would still compile the code.
 */
const UNREACHED = /effect[\\/]dist[\\/]cli[\\/](Prompt|Completions|internal[\\/](wizard|completions[\\/].*))\.js$/;

/** An esbuild plugin that puts an empty module in the place of each. */
export const leaveOutUnreached = {
  name: 'leave-out-unreached',
  setup(build) {
    build.onLoad({ filter: UNREACHED }, () => ({ contents: '', loader: 'empty' }));
  },
};
