#!/bin/sh
# MPJ Express's name for its launcher.
jmca_self=$(readlink -f -- "$0")
set -- mpjrun "$@"
# shellcheck source=/dev/null
. "${jmca_self%/*}/jmca"
