#!/bin/sh
# MPJ Express's name for its launcher.
self=$(readlink -f -- "$0")
exec "${self%/*}/jmca" mpjrun "$@"
