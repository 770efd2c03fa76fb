# What may be typed next. This part runs in both bash and zsh, so it never indexes an array.
#
# A spec is NAMES;COUNT;VALUES;HELP. The name #2 is the second operand. COUNT is a number or `list`.
# VALUES are the choices, or FILE.

# Makes the named option the open one: sets `pending`, the values that it still takes, and `values`.
_gput_open() {
  local spec
  for spec in "${specs[@]}"; do
    [[ " ${spec%%;*} " == *" $1 "* ]] || continue
    spec=${spec#*;}
    pending=${spec%%;*}
    spec=${spec#*;}
    values=${spec%%;*}
    return 0
  done
  return 1
}

# _gput_offer WORDS [HELP]
_gput_offer() {
  local rest="$1 "
  while [[ $rest == ?*' '* ]]; do
    if [[ $rest == 'FILE ' ]]; then files=1; else candidates+=("${rest%% *}:${2-}"); fi
    rest=${rest#* }
  done
}

# Offers the options whose first name starts with $1.
_gput_offer_options() {
  local spec
  for spec in "${specs[@]}"; do
    [[ $spec == "$1"* ]] && _gput_offer "${spec%%;*}" "${spec#*;*;*;}"
  done
}

# _gput_candidates CURRENT EARLIER_WORD...
# Adds WORD:HELP entries to `candidates`, and sets `files` when a file name fits.
_gput_candidates() {
  local current=$1 word command='' pending=0 values='' operands=0
  local -a specs=()
  shift
  for word in "$@"; do
    if [[ $word == 'then' ]]; then
      command='' pending=0 operands=0 specs=()
    elif [[ -z $command ]]; then
      command=$word
      _gput_load_specs "$word"
    elif ! _gput_open "$word"; then
      [[ $pending == 0 ]] && { _gput_open "#$((++operands))" || continue; }
      if [[ $pending == [0-9]* ]]; then pending=$((pending - 1)); else pending='more'; fi
    fi
  done

  if [[ -z $command && $current == -* ]]; then
    candidates+=('--help:List the commands' '--version:Print the version')
  elif [[ -z $command || $command == help ]]; then
    _gput_offer_commands
  elif [[ $pending != 0 && $pending != more ]]; then
    _gput_offer "$values"
  elif [[ $current == -* ]]; then
    _gput_offer_options -
  elif [[ $pending == more ]]; then
    _gput_offer "$values"
    _gput_offer_options 'then'
  elif _gput_open "#$((operands + 1))"; then
    _gput_offer "$values"
    [[ $pending != list || $values != FILE ]] || _gput_offer_options 'then'
  else
    _gput_offer_options -
    _gput_offer_options 'then'
  fi
}
