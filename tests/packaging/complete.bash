# shellcheck shell=bash
# usage: bash complete.bash PREFIX LINE
# Prints what the completion installed under PREFIX offers at the end of LINE.

# shellcheck source=/dev/null
source "$1/share/bash-completion/completions/git-tracevic"
read -ra COMP_WORDS <<<"$2"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
if [[ ${COMP_WORDS[0]} == git ]]; then _git_tracevic; else _tracevic; fi
for word in "${COMPREPLY[@]}"; do echo "$word"; done
