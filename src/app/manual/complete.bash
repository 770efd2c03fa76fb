_gput() {
  local candidate files=''
  local -a candidates=()
  _gput_candidates "$2" "${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=()
  if [[ -n $files ]]; then
    compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -f -- "$2")
  fi
  for candidate in "${candidates[@]%%:*}"; do
    if [[ $candidate == "$2"* ]]; then COMPREPLY+=("$candidate"); fi
  done
}

complete -F _gput gput
