# shellcheck shell=bash disable=SC2154
# A version is a folder with copies of a jar, a pipeline file and the -D settings. Flink hands none
# of them back, and the originals are often overwritten, so each job's version is kept under its id.
# The job adds copies of the file's queries when it first reads the version.

kept_versions=${XDG_STATE_HOME:-$HOME/.local/state}/tidemark

require_file() {
  [[ -f $1 && -r $1 ]] || fail 2 "Cannot read $1. $2"
}

# make_version FOLDER JAR PIPELINE_FILE
make_version() {
  require_file "$2" "Name the job's jar with --jar. In a checkout, \`mvn package\` builds it."
  require_file "$3" "Name the pipeline file with --pipeline."
  mkdir "$1"
  cp -- "$2" "$1/tidemark.jar"
  cp -- "$3" "$1/pipeline.yaml"
  if [[ $3 == /* ]]; then say "$3"; else say "$PWD/$3"; fi >"$1/origin"
  write_settings "$1"
}

# format_of JAR prints the number of its last migration. A jar lists its files' names in plain text.
format_of() {
  grep -aoE '/format-[0-9]+\.sql' "$1" | tr -dc '0-9\n' | sort -n | tail -n 1
}

# write_settings VERSION [EARLIER_VERSION] puts -D after what carries over. The last value wins.
write_settings() {
  {
    [[ ! -d ${2:-} ]] || cat "$2/settings"
    ((${#settings[@]} == 0)) || printf '%s\n' "${settings[@]}"
  } >"$1/settings"
}

# flink_run VERSION [FLINK_OPTION...] -- [JOB_OPTION...] leaves the output in $work/output.
flink_run() {
  local version=$1 setting command=("$flink" run --detached "${flink_target[@]}")
  while IFS= read -r setting; do command+=("$setting"); done <"$version/settings"
  shift
  while [[ $1 != -- ]]; do
    command+=("$1")
    shift
  done
  "${command[@]}" "$version/tidemark.jar" "--pipeline=$(<"$version/origin")" \
    "--read-from=$version/pipeline.yaml" "${@:2}" >"$work/output" 2>&1 </dev/null || {
    grep -v -e '^$' -e '^---*$' -e '^ The program finished' -e '^WARNING: ' -e '^Picked up ' \
      "$work/output" | cause_in_trace >&2
    return 1
  }
}

# Builds the job without submitting it, and prints its name.
check_version() {
  flink_run "$1" -- --dry-run && sed -n 's/^Job name: //p' "$work/output"
}

# start_version VERSION PARALLELISM starts from savepoint, if set, and sets job.
start_version() {
  job=''
  flink_run "$1" ${2:+-p "$2"} ${savepoint:+-s "$savepoint"} "${restore_options[@]}" \
    -- "${job_options[@]}" || return 1
  job=$(sed -n 's/^Job has been submitted with JobID //p' "$work/output")
  [[ -n $job ]] || fail 1 "Flink has not named the job: $(<"$work/output")"
  between_jobs=''
  say "Submitted job $job."
  cp -R "$1" "$kept_versions/$job" || warn "A later upgrade will need --fallback-jar."
}

# Prints the last job of this name that Flink still lists and whose version is kept, if any.
newest_kept_job() {
  local id
  for id in $(rest /jobs/overview |
    jq -r --arg name "$1" '.jobs | sort_by(-."start-time")[] | select(.name == $name) | .jid'); do
    [[ ! -d $kept_versions/$id ]] || { say "$id" && return; }
  done
}

forget_version() {
  rm -rf "${kept_versions:?}/${1:?}"
}
