# shellcheck shell=bash disable=SC2034
# The options of submit, upgrade and resync. Those that Flink has are spelled as Flink spells them.

pipeline=pipeline.yaml
jobmanager=localhost:8081
timeout=300
drain=false
jar='' parallelism='' savepoint='' savepoint_folder='' job=''
fallback_jar='' fallback_pipeline='' no_fallback='' init='' source_name=''
settings=() restore_options=() job_options=() resync_options=()

say() { printf '%s\n' "$*"; }
warn() { printf '%s\n' "$*" >&2; }

# fail EXIT_CODE MESSAGE
fail() {
  warn "${*:2}"
  exit "$1"
}

common_usage() {
  cat <<'USAGE'
  -f, --pipeline FILE         The pipeline file. Default: pipeline.yaml.
      --jar FILE              The job's jar.
  -m, --jobmanager HOST:PORT  Flink's REST address. Default: localhost:8081.
  -p, --parallelism N         The job's parallelism.
  -D KEY=VALUE                A Flink setting for the job. May be repeated.
      --timeout SECONDS       The longest wait for a savepoint, and for the job to publish.
                              Time spent in a load or resync does not count. Default: 300.

Needs curl, jq, and Flink's command: $FLINK_HOME/bin/flink, or flink on PATH.
Exit codes: 0 done; 1 failed; 2 bad usage or pipeline file; 3 Flink cannot be reached.
USAGE
}

# Reads the arguments. The calling script defines usage, and lists its own options in own_options.
parse_options() {
  local name value
  while (($#)); do
    case $1 in
      --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
      -D?*) set -- -D "${1#-D}" "${@:2}" ;;
    esac
    name=$1
    shift
    case $name in
      -h | --help) usage && common_usage && exit 0 ;;
      -f | --pipeline | --jar | -m | --jobmanager | -p | --parallelism | -D | --timeout) ;;
      *) [[ " ${own_options:?} " == *" $name "* ]] || fail 2 "Unknown option: $name. See $0 --help." ;;
    esac
    case $name in
      --take-over) job_options+=("$name") ;;
      -n | --allowNonRestoredState) restore_options+=("$name") ;;
      --drain) drain=true ;;
      --no-fallback) no_fallback=true ;;
      --init) init=true ;;
      *)
        [[ -n ${1:-} ]] || fail 2 "$name needs a value. See $0 --help."
        value=$1
        shift
        set_option "$name" "$value"
        ;;
    esac
  done
}

set_option() {
  case $1 in
    -p | --parallelism | --timeout)
      [[ $2 =~ ^[1-9][0-9]{0,6}$ ]] || fail 2 "$1 takes a whole number above 0, not: $2"
      ;;
    -D) [[ $2 == ?*=* && $2 != *$'\n'* ]] || fail 2 "-D takes KEY=VALUE, on one line." ;;
    --job) [[ $2 =~ ^[0-9a-f]{32}$ ]] || fail 2 "--job takes an id as \`flink list\` shows it, not: $2" ;;
  esac
  case $1 in
    -f | --pipeline) pipeline=$2 ;;
    --jar) jar=$2 ;;
    -m | --jobmanager) jobmanager=$2 ;;
    -p | --parallelism) parallelism=$2 ;;
    -D) settings+=("-D$2") ;;
    --timeout) timeout=$2 ;;
    -s | --fromSavepoint) savepoint=$2 ;;
    --savepointPath) savepoint_folder=$2 ;;
    --job) job=$2 ;;
    --fallback-jar) fallback_jar=$2 ;;
    --fallback-pipeline) fallback_pipeline=$2 ;;
    --source) source_name=$2 ;;
    --reason | --db-snapshot) resync_options+=("$1=$2") ;;
  esac
}
