/** Answers 204 to anyone and is not recorded: the fence probe asks for it. */
export const PROBE_PATH = '/vacant/probe';

/** The run's token follows, and then the hook's name, if any. */
export const HOOK_PATH = '/vacant/hook/';
