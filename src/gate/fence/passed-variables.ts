import type { Environment } from '../../net/proxy/providers.ts';

const SESSION = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|COLORTERM|NO_COLOR|FORCE_COLOR|LANG|LANGUAGE|LC_[A-Z]+|TZ|CI)$/;

/** These say where a toolchain is, or which one to use. None holds an address or a credential. */
const TOOLCHAIN = new Set([
  'ASDF_DATA_DIR',
  'CARGO_HOME',
  'CONDA_PREFIX',
  'DOTNET_ROOT',
  'GEM_HOME',
  'GEM_PATH',
  'GOMODCACHE',
  'GOPATH',
  'GOROOT',
  'JAVA_HOME',
  'LD_LIBRARY_PATH',
  'NODE_ENV',
  'NODE_PATH',
  'PYENV_ROOT',
  'PYENV_VERSION',
  'PYTHONPATH',
  'RBENV_ROOT',
  'RBENV_VERSION',
  'RUSTUP_HOME',
  'RUSTUP_TOOLCHAIN',
  'VIRTUAL_ENV',
  'VOLTA_HOME',
]);

/** The part of the user's environment that an agent or a check may see. */
export function passedVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => SESSION.test(name) || TOOLCHAIN.has(name)));
}
