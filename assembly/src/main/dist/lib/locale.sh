# shellcheck shell=sh
# Defines mend_locale. A JVM garbles arguments and file names that are not ASCII in the C locale, and
# it is in that locale as soon as any one locale variable names a locale that is not installed.

# Sets at most one variable, and notes in JMCA_USER_LOCALE what that was: NAME=VALUE, or NAME alone.
mend_locale() {
  jmca_ctype=${LC_ALL:-${LC_CTYPE:-${LANG:-C}}}
  if ! has_only_builtin_locales && command -v locale >/dev/null; then
    # It prints a line for each complaint, and then the character set.
    case $(locale charmap 2>&1) in
      *[[:space:]]UTF-8 | *[[:space:]]ANSI_X3.4-1968) set_all_locales C.UTF-8 && return ;;
      *[[:space:]]*) set_all_locales "$jmca_ctype" && return ;;
    esac
  fi
  case $jmca_ctype in
    C | POSIX)
      if [ -n "${LC_ALL:-}" ]; then
        set_all_locales C.UTF-8
      else
        export "JMCA_USER_LOCALE=LC_CTYPE${LC_CTYPE+=$LC_CTYPE}" LC_CTYPE=C.UTF-8
      fi
      ;;
  esac
}

set_all_locales() {
  export "JMCA_USER_LOCALE=LC_ALL${LC_ALL+=$LC_ALL}" "LC_ALL=$1"
}

# Then there is no need to start a program and ask.
has_only_builtin_locales() {
  for jmca_locale in "${LC_ALL:-}" "${LANG:-}" "${LC_CTYPE:-}" "${LC_COLLATE:-}" "${LC_MESSAGES:-}" \
    "${LC_MONETARY:-}" "${LC_NUMERIC:-}" "${LC_TIME:-}" "${LC_ADDRESS:-}" "${LC_IDENTIFICATION:-}" \
    "${LC_MEASUREMENT:-}" "${LC_NAME:-}" "${LC_PAPER:-}" "${LC_TELEPHONE:-}"; do
    case $jmca_locale in
      '' | C | POSIX | C.UTF-8) ;;
      *) return 1 ;;
    esac
  done
}
