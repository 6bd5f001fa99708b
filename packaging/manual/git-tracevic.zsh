#compdef git-tracevic
#description find the commit that introduced a vulnerability

_tracevic "$@"
