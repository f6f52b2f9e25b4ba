#!/bin/sh
# Writes one sample of each stored file with the built command: write-stored.sh NEW_FOLDER
# Samples that a release wrote are never written again. A new format gets a folder of its own.
set -eu
bin="$(cd "$(dirname "$0")/../.." && pwd)/bin/vacant.js"
mkdir -p "$1"
out="$(cd "$1" && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
cd "$work"
vacant() { env -i PATH="$PATH" HOME="$work" VACANT_HOME="$work/home" node "$bin" "$@"; }

vacant demo adversarial --sign each --set reviews=6 --set minutes=1 --var each > /dev/null
vacant demo adversarial --sign seals --set reviews=6 --set minutes=1 --var seals > /dev/null
printf 'rater,rated,score,time\na,b,5,2024-01-01\nb,c,4,2024-01-02\nc,a,1,2024-01-03\na,c,3,2024-01-04\n' > ratings.csv
vacant import ratings.csv --anchors a --var imported > /dev/null
for kind in each seals imported; do cp $kind/*.jsonl "$out/$kind.jsonl"; done
vacant sweep adversarial --set reviews=6 --set minutes=1 --vary same_signal_discount_floor=0,1 --seeds 2 --workers 1 > /dev/null
cp -r var/sweeps "$out"

vacant init alice > /dev/null
vacant publish alice > /dev/null
env -i PATH="$PATH" HOME="$work" VACANT_HOME="$work/home" node "$bin" serve --name alice --port 0 > /dev/null &
server=$!
until [ -f home/vacants/alice/serving.json ]; do kill -0 $server; sleep 0.2; done
vacant call alice capability/echo hello > /dev/null
vacant review alice --factual 0.9 > /dev/null
kill $server
wait $server || true
# A run signs the path of its agent, so this one lies in a mount of its own.
env -i PATH="$PATH" HOME="$work" VACANT_HOME="$work/home" \
  bwrap --dev-bind / / --tmpfs /srv node "$bin" demo gate --var /srv/example > /dev/null

# Programs' output and the path of Node belong to the writer's machine. Neither is needed to verify a run.
find home \( -name '*.lock' -o -name '*.txt' \) -delete
rm -r home/projects
sed -i 's|"[^"]*/node"|"node"|' home/runs/*/run.json
cp -r home "$out"
