#!/bin/sh
# MPJ Express's name for its launcher.
jmca_self=$(readlink -f -- "$0")
exec "${jmca_self%/*}/jmca" mpjrun "$@"
