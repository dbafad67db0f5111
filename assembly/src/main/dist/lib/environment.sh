# shellcheck shell=sh
# Defines exec_whole, an exec that passes on the whole environment. Some shells, such as dash, drop
# the variables whose names they could not use: app.mode, or bash's exported function "module".

exec_whole() {
  if [ -z "${BASH_VERSINFO:-}" ] && [ -r "/proc/$$/environ" ]; then
    # Each such variable as a quoted word. The shell leaves out the NULs between them.
    jmca_dropped=$(LC_ALL=C exec sed -z -e '/^[A-Za-z_][A-Za-z0-9_]*=/d' -e '/^[^=][^=]*=/!d' \
      -e "s/'/'\\\\''/g" -e "s/^/'/" -e "s/\$/' /" "/proc/$$/environ" 2>/dev/null)
    if [ -n "$jmca_dropped" ]; then
      case $1 in
        *=*) set -- nice -n 0 "$@" ;; # env would take the program for one more variable.
      esac
      eval "exec env -- $jmca_dropped \"\$@\""
    fi
  fi
  exec "$@"
}
