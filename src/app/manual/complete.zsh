_gput() {
  local files='' outcome=1
  local -a candidates=()
  _gput_candidates "$PREFIX" "${(@)words[2,CURRENT-1]}"
  candidates=("${(@)candidates%:}")
  _describe gput candidates && outcome=0
  [[ -n $files ]] && _files && outcome=0
  return outcome
}

_gput "$@"
