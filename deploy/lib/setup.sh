# shellcheck shell=bash disable=SC2034,SC2154
# What submit, upgrade and resync do first. Each sources this with its arguments.

((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || {
  echo "$0 needs bash 4.4 or later, and this is $BASH_VERSION." >&2
  exit 2
}
set -euo pipefail

# In an ASCII locale Java can neither open nor print a name with other letters.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

source "$deploy/lib/options.sh"
source "$deploy/lib/rest.sh"
source "$deploy/lib/versions.sh"

parse_options "$@"

if [[ -f $deploy/../pom.xml ]]; then
  own_jar=${deploy%/*}/target/tidemark.jar
  tidemark=$deploy/tidemark
else
  own_jar=${deploy%/*}/tidemark.jar
  tidemark=${deploy%/*}/bin/tidemark
fi

flink=${FLINK_HOME:+$FLINK_HOME/bin/}flink
command -v "$flink" >/dev/null || fail 2 "Cannot find $flink. Set FLINK_HOME to Flink's folder."
for program in curl jq; do
  command -v $program >/dev/null || fail 2 "$0 needs $program, which is not on PATH."
done
# The copies hold queries and -D settings, and a setting may be a key to the checkpoints' storage.
mkdir -p "$kept_versions" && chmod 700 "$kept_versions" && [[ -w $kept_versions ]] ||
  fail 2 "Cannot write to $kept_versions. Set XDG_STATE_HOME to a folder that lasts."

work=$(mktemp -d)
between_jobs='' helper=''

finish() {
  [[ -z $helper ]] || kill "$helper" 2>/dev/null || true
  rm -rf "$work"
  [[ -z $between_jobs ]] ||
    warn "NO JOB IS RUNNING. Nothing is lost. Start one with deploy/submit${savepoint:+ -s $(printf %q "$savepoint")}"
}
trap finish EXIT
