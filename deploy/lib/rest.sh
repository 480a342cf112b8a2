# shellcheck shell=bash disable=SC2154
# What the scripts ask of Flink's REST API.

# rest PATH [CURL_OPTION...]
rest() {
  curl --silent --show-error --fail --globoff --max-time 60 "${@:2}" "$rest_url$1"
}

connect() {
  [[ $jobmanager =~ ^(https?://)?([^/]+):([0-9]+)/?$ ]] ||
    fail 2 "--jobmanager takes HOST:PORT or https://HOST:PORT, not: $jobmanager"
  rest_url=${BASH_REMATCH[1]:-http://}${BASH_REMATCH[2]}:${BASH_REMATCH[3]}
  # With high availability on, the flink command would ignore the address and ask ZooKeeper.
  flink_target=(-t remote -Dhigh-availability.type=NONE
    "-Drest.address=${BASH_REMATCH[2]}" "-Drest.port=${BASH_REMATCH[3]}")
  rest /config >/dev/null ||
    fail 3 "Flink does not answer at $rest_url. Give its REST address with --jobmanager HOST:PORT."
}

# Sets job to the live job of this name, or to the one of them that --job names. It may be empty.
find_job() {
  local found
  found=$(rest /jobs/overview | jq -r --arg name "$1" --arg id "$job" '.jobs[]
    | select(.name == $name and ($id == "" or .jid == $id))
    | select(.state | IN("FINISHED", "CANCELED", "FAILED") | not) | .jid') || exit 3
  [[ -n $found || -z $job ]] || fail 2 "Job $job is not a live job named \"$1\". See \`flink list\`."
  [[ $found != *$'\n'* ]] ||
    fail 2 "Several jobs are named \"$1\": ${found//$'\n'/, }. Choose one with --job."
  job=$found
}

# Prints nothing while the JobManager is away.
state_of() {
  rest "/jobs/$1/status" 2>/dev/null | jq -r .status || true
}

parallelism_of() {
  rest "/jobs/$1" | jq '[.vertices[].parallelism] | max'
}

# source_gauge JOB NAME prints nothing while the gauge is unknown.
source_gauge() {
  local metrics id
  metrics=/jobs/$1/vertices/$(rest "/jobs/$1" | jq -er '.vertices[0].id')/metrics &&
    id=$(rest "$metrics" | jq -er --arg name ".tidemark.$2" 'first(.[].id | select(endswith($name)))') &&
    rest "$metrics" --get --data-urlencode "get=$id" | jq -r '.[].value | select(. != "NaN")' || true
} 2>/dev/null

# Whether the job's file has `sources`. Only such a job's plan has these words.
has_sources() {
  rest "/jobs/$1" | jq -e 'any(.plan.nodes[]?.description; contains("Stage and publish"))' >/dev/null
}

# Prints the sources' gauges, and fails until all their tasks run. One idle time is among them, by
# which two samples differ.
sample_sources() {
  local vertex metrics batches ids
  vertex=$(rest "/jobs/$1" | jq -e '.vertices[0] | select(.tasks.RUNNING == .parallelism)') &&
    metrics=/jobs/$1/vertices/$(jq -r .id <<<"$vertex")/metrics &&
    batches=$(rest "$metrics" | jq -er --argjson vertex "$vertex" '[.[].id]
      | select(map(split(".")[0]) | unique | length == $vertex.parallelism)
      | map(select(contains(".tidemark.source."))) | sort
      | map(select(test("[.](publishing|loadRowsDone|job_down[.]active)$")))
        + map(select(endswith(".sourceIdleTime")))[:1]
      | range(0; length; 20) as $first | .[$first:$first + 20] | join(",")') || return 1
  # In batches, since Flink limits the length of a URL.
  while IFS= read -r ids; do
    rest "$metrics" --get --data-urlencode "get=$ids" || return 1
  done <<<"$batches"
} 2>/dev/null

# Sets sources to a list of {name, state, rows}, or fails. Flink answers with a sample of any age and
# only then takes another, so the one that it first gave, which is in first_sample, does not count.
read_sources() {
  local sample
  sample=$(sample_sources "$1") || {
    first_sample=''
    return 1
  }
  [[ $sample != "${first_sample:=$sample}" ]] || return 1
  sources=$(jq -s 'add
    | map(. + (.id | capture("^(?<task>[0-9]+)[.].*?[.]tidemark[.]source[.](?<name>[^.]+)[.](?<gauge>.+)")))
    | group_by([.name, .task])
    | map({name: .[0].name} + (map({key: .gauge, value}) | from_entries)
      | {name, rows: (.loadRowsDone | if . == null or . == "NaN" then null else tonumber end),
         state: (if ."verdict.job_down.active" == "1" then "stopped"
           elif .publishing == "1" then "publishing" else "waiting" end)})' <<<"$sample")
}

# Sets excused to the names of the job's sources that do not publish now. The next wait passes them over.
excuse_idle_sources() {
  local deadline=$((SECONDS + timeout)) first_sample='' sources
  until read_sources "$1"; do
    ((SECONDS <= deadline)) || return 1
    sleep 1
  done
  excused=$(jq 'map(select(.state != "publishing").name)' <<<"$sources")
}

# of_sources FILTER runs on the last that were read, each of which says whether it is awaited.
of_sources() {
  jq -r --argjson excused "${excused:-[]}" \
    "map(.awaited = (.name | IN(\$excused[]) | not)) | $1" <<<"${sources:-[]}"
}

# Names the sources that do not publish, and fails if one of them is awaited.
report_sources() {
  of_sources '.[] | select(.state != "publishing")
    | "The source \(.name) \(if .state == "stopped" then "has stopped" else "does not publish" end)."
      + if .awaited then "" else " It was not publishing before either." end' >&2
  [[ $(of_sources 'any(.awaited and .state != "publishing")') == false ]]
}

# Cuts a stack trace down to Tidemark's own message, or else to the root cause.
cause_in_trace() {
  awk '
    /^\t/ { open = 0; next }
    !own && sub(/^(Caused by: )?io\.tidemark\.model\.TidemarkException: /, "") { own = open = 1; cause = $0; next }
    !own && (sub(/^Caused by: /, "") || cause == "") { open = 1; cause = $0; next }
    open { cause = cause "\n" $0 }
    END { if (cause != "") print cause }'
}

last_failure_of() {
  rest "/jobs/$1/exceptions" | jq -r '.exceptionHistory.entries[0].stacktrace // empty' |
    cause_in_trace || true
}

# RUNNING says little: a job is RUNNING while it waits for a database or for another writer.
await_publishing() {
  local deadline=$((SECONDS + timeout)) next_report=0 state publishing rows
  local first_sample='' sources=''
  while true; do
    state=$(state_of "$1")
    case $state in
      FAILED | CANCELED | FINISHED)
        warn "Job $1 has ended as $state. $(last_failure_of "$1")"
        return 1
        ;;
      RUNNING)
        publishing='' rows=''
        if ! has_sources "$1" 2>/dev/null; then
          publishing=$(source_gauge "$1" publishing)
          rows=$(source_gauge "$1" loadRowsDone)
        elif read_sources "$1"; then
          # One that has stopped waits for a person, so the wait for it is over too.
          publishing=$(of_sources 'if any(.awaited and .state == "waiting") then 0 else 1 end')
          rows=$(of_sources 'map(select(.awaited).rows) | add // empty')
        fi
        # Other facts publish while a new one is loaded, and that load can still end the job.
        [[ $publishing != 1 || -n $rows ]] || break
        if [[ -n $rows ]]; then
          deadline=$((SECONDS + timeout))
          ((SECONDS < next_report)) || {
            say "It is summing the source's tables: $rows rows so far."
            next_report=$((SECONDS + 15))
          }
        fi
        ;;
    esac
    if ((SECONDS > deadline)); then
      if [[ $state == RUNNING ]] && ! report_sources; then
        warn "Job $1 runs, but not every source has published in $timeout s."
        warn "\`tidemark status\` and the TaskManagers' logs say why."
        return 1
      fi
      warn "Job $1 is ${state:-out of reach}, and has not published in $timeout s. $(last_failure_of "$1")"
      warn "The TaskManager's log says what it was waiting for."
      return 1
    fi
    sleep 1
  done
  report_sources || {
    warn "Job $1 runs, but not every source publishes. \`tidemark status\` says why."
    return 1
  }
  say "Job $1 is publishing."
}

# Stops the job, and sets savepoint.
stop_with_savepoint() {
  local deadline=$((SECONDS + timeout)) body request outcome=''
  [[ $(state_of "$1") == RUNNING ]] ||
    fail 1 "Job $1 is not RUNNING, so it cannot take a savepoint. Cancel it with \`flink cancel\`" \
      "and use deploy/submit: the new job goes on from the warehouse's mark."
  say "Stopping job $1 with a savepoint."
  body=$(jq -n --argjson drain "$drain" --arg folder "$savepoint_folder" \
    '{$drain} + if $folder == "" then {} else {targetDirectory: $folder} end')
  request=$(rest "/jobs/$1/stop" --header 'Content-Type: application/json' --data "$body" |
    jq -er '."request-id"') ||
    fail 1 "Flink refuses to stop the job. If it has no execution.checkpointing.savepoint-dir, give" \
      "--savepointPath."
  until outcome=$(rest "/jobs/$1/savepoints/$request" | jq -e '.operation // empty'); do
    ((SECONDS <= deadline)) ||
      fail 1 "There is no savepoint after $timeout s, and job $1 may still stop. If it does, start" \
        "the next with deploy/submit. Nothing is lost."
    sleep 0.5
  done
  savepoint=$(jq -r '.location // empty' <<<"$outcome")
  [[ -n $savepoint ]] ||
    fail 1 "The savepoint failed, and job $1 is $(state_of "$1")." \
      "$(jq -r '."failure-cause"."stack-trace"' <<<"$outcome" | cause_in_trace)"
  say "Savepoint: $savepoint"
  if $drain && [[ $(rest /config | jq -r '."flink-version"') == 1.20.1 ]]; then
    say "This Flink cannot resume a drained savepoint. The next job goes on from the warehouse's mark."
    savepoint=''
  fi
  between_jobs=true
}

cancel() {
  local deadline=$((SECONDS + timeout))
  until [[ $(state_of "$1") =~ FAILED|CANCELED|FINISHED ]]; do
    ((SECONDS <= deadline)) || return 1
    rest "/jobs/$1" --request PATCH >/dev/null || true
    sleep 1
  done
}
