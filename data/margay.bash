# shellcheck shell=bash
# Completion for margay, margay-cli and margay-mpi. Commands and options come from their help.

_margay_values() {
  case $1 in
  --mode) echo spacetime time space ;;
  --measure) echo state mean-state events variable waiting delay ;;
  --complexity) echo entropy count ;;
  --colour-by) echo kind waiting share difference ;;
  --weigh) echo count bytes waiting ;;
  --table) echo causes waits path ;;
  --hierarchy) echo trace names behaviour ;;
  --time-unit) echo s ms us ns ;;
  --format)
    # The refusal of an unknown format lists the known ones.
    LC_ALL=C "${2%margay*}margay-cli" info --format '?' /dev/null 2>&1 | sed -n 's/,//g; s/.*one of: \([^.]*\).*/\1/p'
    ;;
  --view) echo overview curves treemap gantt messages flame requests waterfall phases series ;;
  --rows) echo hierarchy name activity ;;
  --each) echo thread trace request ;;
  --by) if [[ ${COMP_WORDS[1]} == diff ]]; then echo path function; else echo kind resource; fi ;;
  --series) echo auto size given ;;
  --cost) echo total self ;;
  --colouring) echo percent deviations ;;
  --tracer) echo lttng-ust lttng-kernel uftrace strace perf ;;
  esac
}

_margay() {
  local help=("$1" --help) words
  [[ $1 == *margay ]] || help=("$1" "${COMP_WORDS[1]}" --help)
  if [[ $1 != *margay && $COMP_CWORD -eq 1 ]]; then
    words=$("$1" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')
  elif [[ $2 == -* ]]; then
    words=$("${help[@]}" 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p')
  else
    words=$(_margay_values "$3" "$1")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _margay margay margay-cli margay-mpi
