# shellcheck shell=sh
# Defines find_jdk, which sets $jdk to a JDK 25 or later, or says why it cannot and fails.
# It reads each candidate's release file, because starting a JVM to ask would double our start-up.

# is_jdk FOLDER PROGRAM
is_jdk() {
  # The java of the home that "jmca run" makes for scripts would only lead back here.
  if [ -L "$1/.jmca-real" ]; then
    set -- "$(readlink "$1/.jmca-real")" "$2"
  fi
  [ -x "$1/bin/$2" ] && [ -r "$1/release" ] || return 1
  while IFS='=".-' read -r jmca_jdk_key _ jmca_jdk_feature _; do
    if [ "$jmca_jdk_key" = JAVA_VERSION ] && [ "$jmca_jdk_feature" -ge 25 ] 2>/dev/null; then
      # shellcheck disable=SC2034 # The caller reads it.
      jdk=$1
      return 0
    fi
  done <"$1/release"
  return 1
}

find_jdk() {
  if [ -n "${JMCA_JAVA_HOME:-}" ]; then
    is_jdk "$JMCA_JAVA_HOME" java && return 0
    echo "jmca: JMCA_JAVA_HOME is $JMCA_JAVA_HOME, which is not Java 25 or later" >&2
    return 1
  fi
  # On another host of a job, the launcher's own path comes first.
  is_jdk "${JMCA_LAUNCHERS_JDK:-/nonexistent}" java && return 0
  is_jdk "${JAVA_HOME:-/nonexistent}" java && return 0
  jmca_jdk_on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || :
  # A runtime without a compiler will do if there is nothing better.
  for jmca_jdk_program in javac java; do
    for jmca_jdk_folder in "${jmca_jdk_on_path%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* \
      "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${HOME:-}"/.asdf/installs/java/* \
      "${HOME:-}"/.local/share/mise/installs/java/* /opt/* /opt/java/* \
      /Library/Java/JavaVirtualMachines/*/Contents/Home \
      "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
      /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
      is_jdk "$jmca_jdk_folder" "$jmca_jdk_program" && return 0
    done
  done
  echo "jmca: found no JDK 25 or later. Install one, or set JAVA_HOME to where it is." >&2
  return 1
}
