# shellcheck shell=sh disable=SC2154,SC2034,SC2086
# Defines find_cache, which sets $jmca_cache to a folder with the JVM's ahead-of-time caches, or to
# nothing. It needs $jmca_home and $jmca_jdk.
#
# A JVM runs the classes in such a cache even after their jar has changed. So the folder's name is a
# checksum of the jars' content, and no class of the user's is ever in it. Whoever makes the folder
# fills it, and other jobs start without it meanwhile.

# find_cache MAY_MAKE
find_cache() {
  jmca_cache=
  case "${JMCA_STARTUP_CACHE:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
    off\ * | *-Xshare* | *Shared* | *Archive* | *AOT* | *agent* | *@* | *-XX:*File*) return ;;
  esac
  command -v cksum >/dev/null || return 0
  jmca_cache_key=$(cksum "$jmca_jdk/release" "$jmca_home/etc/jvm.options" "$jmca_home"/lib/*.jar | cksum)
  jmca_cache_key=${jmca_cache_key%% *}
  jmca_cache_of_user=${XDG_CACHE_HOME:-${HOME:-/dev/null}/.cache}/jmca/startup
  for jmca_cache_root in "$jmca_home/cache" "$jmca_cache_of_user"; do
    if [ -f "$jmca_cache_root/$jmca_cache_key/tried" ]; then
      [ ! -r "$jmca_cache_root/$jmca_cache_key/rank.aot" ] || jmca_cache=$jmca_cache_root/$jmca_cache_key
      return
    fi
  done
  "$1" || return 0
  for jmca_cache_root in "$jmca_home/cache" "$jmca_cache_of_user"; do
    if mkdir -p "$jmca_cache_root" 2>/dev/null && [ -w "$jmca_cache_root" ]; then
      make_cache "$jmca_cache_root/$jmca_cache_key" </dev/null >/dev/null 2>&1
      find_cache false
      return
    fi
  done
}

# Its JVMs run in the background, since a shell takes a signal at once only while it is in "wait".
make_cache() {
  jmca_cache_folder=$1
  # Old caches go, and so does one whose maker was killed.
  find "${1%/*}" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} +
  find "$1" -maxdepth 0 -mmin +10 -exec rm -rf {} +
  mkdir "$1" || return
  jmca_cache_makers=
  trap abandon_cache HUP INT TERM
  jmca_rehearsal=org.jmca.api.Rehearsal
  cache_java -XX:AOTMode=record -XX:AOTConfiguration=cli.record -cp "$jmca_home/lib/*" \
    org.jmca.cli.Main run --timeout 60 --mca mca_base_param_files /dev/null \
    -n 1 java -XX:AOTMode=record -XX:AOTConfiguration=rank.record -cp none $jmca_rehearsal : \
    -n 1 java -cp none $jmca_rehearsal &
  jmca_cache_makers=$!
  if wait "$!"; then
    cache_of cli "$jmca_home/lib/*" &
    jmca_cache_makers=$!
    cache_of rank "$(cache_java -cp "$jmca_home/lib/*" org.jmca.cli.Main classpath)" &
    jmca_cache_makers="$jmca_cache_makers $!"
    wait "${jmca_cache_makers% *}" && wait "$!" && chmod a+r "$1"/*.new &&
      mv "$1/cli.new" "$1/cli.aot" && mv "$1/rank.new" "$1/rank.aot"
    wait
  fi
  trap - HUP INT TERM
  rm -rf "$1"/*.record "$1"/*.new "$1/jobs"
  touch "$1/tried"
}

abandon_cache() {
  kill $jmca_cache_makers
  wait
  rm -rf "$jmca_cache_folder"
  exit 1
}

# cache_of NAME CLASS_PATH
cache_of() {
  cache_java -XX:AOTMode=create "-XX:AOTConfiguration=$1.record" "-XX:AOTCache=$1.new" -cp "$2"
}

# Replaces the subshell that calls it. The rehearsal must not join this job's launcher, take the
# user's parameters, or be among the jobs that jmca ctl finds.
cache_java() {
  cd "$jmca_cache_folder" &&
    exec env -i LC_ALL=C.UTF-8 "JMCA_TMPDIR=$PWD/jobs" "$jmca_jdk/bin/java" \
      "@$jmca_home/etc/jvm.options" -XX:TieredStopAtLevel=1 "-Djmca.home=$jmca_home" "$@"
}
