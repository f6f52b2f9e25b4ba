#!/usr/bin/env bash
# Installs the pinned coding agents outside the project, and runs test/real-agents with them. Arguments go to vitest.
# The agents contact their makers by default, so they only ever start with loopback alone and an empty environment.
set -euo pipefail
cd "$(dirname "$0")/.."

pinned=(
  @openai/codex@0.177.4
  @anthropic-ai/claude-code@2.1.358
  opencode-ai@1.19.5
  @earendil-works/pi-coding-agent@0.74.2
  @google/gemini-cli@0.72.0
)
agents="${XDG_CACHE_HOME:-$HOME/.cache}/vacant-ci/agents"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Node's own folder may hold the user's agents, so it stays off PATH.
mkdir "$scratch/bin" "$scratch/home"
ln -s "$(node -p process.execPath)" "$scratch/bin/node"

offline() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(--map-root-user)
  env -i HOME="$scratch/home" PATH="$scratch/bin:/usr/bin:/bin:/usr/sbin:/sbin" LANG=C.UTF-8 CI="${CI:-}" \
    VACANT_TEST_AGENTS="$agents/node_modules/.bin" \
    unshare --net "${as_root[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

if [ "$(cat "$agents/pinned" 2>/dev/null)" != "${pinned[*]}" ]; then
  npm install --prefix "$agents" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "${pinned[@]}"
  # These two put their native programs in place with a script, which may also start them.
  offline "$(command -v npm)" rebuild --prefix "$agents" @anthropic-ai/claude-code opencode-ai
  echo "${pinned[*]}" >"$agents/pinned"
fi

offline node node_modules/vitest/vitest.mjs run --config test/real-agents/vitest.config.ts "$@"
