# shellcheck shell=sh disable=SC2154,SC2034,SC2086
# Defines find_cache, which sets $jmca_cache to a folder with the start-up cache, or to nothing. It
# needs $jmca_home, $jmca_jdk, $jmca_cli_path and $jmca_launcher_flags. The folder holds:
#
#   jmca-linked.jar  the classes of the bundles in components/ that can do without a class loader
#   cli.aot          the JVM's ahead-of-time cache for the launcher
#   API.aot          the same for a rank, with the profiles of the library's hot methods
#   API-wide.aot     the same for a heap of over 32 GB, on a host that has room for one
#
# A JVM runs the classes in such a cache even after their jar has changed. So the folder's name is a
# checksum of the jars' content, and no class of the user's program is ever in it. Whoever makes the
# folder fills it, and other jobs start without it meanwhile.

# find_cache MAY_MAKE API
find_cache() {
  jmca_cache=
  case "${JMCA_STARTUP_CACHE:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
    off\ * | *-Xshare* | *Shared* | *Archive* | *AOT* | *agent* | *@* | *-XX:*File*) return ;;
  esac
  command -v cksum >/dev/null || return 0
  jmca_cache_api=$2
  name_cache
  case ${XDG_CACHE_HOME:-} in
    /*) jmca_cache_of_user=$XDG_CACHE_HOME/jmca/startup ;;
    *) jmca_cache_of_user=${HOME:-/dev/null}/.cache/jmca/startup ;;
  esac
  for jmca_cache_root in "$jmca_home/cache" "$jmca_cache_of_user"; do
    jmca_cache_folder=$jmca_cache_root/$jmca_cache_key
    [ -f "$jmca_cache_folder/tried" ] || continue
    if [ -r "$jmca_cache_folder/cli.aot" ]; then
      jmca_cache=$jmca_cache_folder
      return
    fi
    # What has failed is tried again after a day.
    [ -n "$(find "$jmca_cache_folder/tried" -mtime +0)" ] || return 0
  done
  "$1" || return 0
  for jmca_cache_root in "$jmca_home/cache" "$jmca_cache_of_user"; do
    if mkdir -p "$jmca_cache_root" 2>/dev/null && [ -w "$jmca_cache_root" ]; then
      make_cache "$jmca_cache_root/$jmca_cache_key" </dev/null >/dev/null 2>&1
      find_cache false "$jmca_cache_api"
      return
    fi
  done
}

name_cache() {
  jmca_cache_key=$(cksum "$jmca_jdk/release" "$jmca_home/etc/jvm.options" "$jmca_home"/lib/*.jar \
    "$jmca_home"/lib/mpj/*.jar "$jmca_home"/components/*.jar 2>&1 | cksum)
  jmca_cache_key=$jmca_cache_api-${jmca_cache_key%% *}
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
  # With less than 36 GB, no rank's share of the memory needs wide pointers.
  jmca_cache_wide=-XX:-UseCompressedOops
  [ "$(awk '/^MemTotal/ { print ($2 < 36e6) }' /proc/meminfo)" != 1 ] || jmca_cache_wide=
  in_background cache_java -cp "$jmca_cli_path" org.jmca.base.catalog.ComponentLinker \
    "$jmca_home/components" "$1/jmca-linked.jar"
  if await_makers && in_background rehearse && await_makers; then
    jmca_cache_path=$(cache_java -cp "$jmca_cli_path" org.jmca.cli.Main classpath \
      --api "$jmca_cache_api"):$1/jmca-linked.jar
    in_background cache_of cli "$jmca_cli_path:$1/jmca-linked.jar" $jmca_launcher_flags
    in_background cache_of "$jmca_cache_api" "$jmca_cache_path"
    if [ -n "$jmca_cache_wide" ]; then
      in_background cache_of "$jmca_cache_api-wide" "$jmca_cache_path" $jmca_cache_wide
    fi
    if await_makers && chmod a+r "$1"/*.new "$1/jmca-linked.jar"; then
      # A JVM would crash on a file that a power cut has left half written.
      sync "$1"/*.new "$1/jmca-linked.jar"
      for jmca_cache_file in "$1"/*.new; do
        mv "$jmca_cache_file" "${jmca_cache_file%.new}.aot"
      done
    fi
  fi
  trap - HUP INT TERM
  rm -rf "$1"/*.record "$1"/*.new "$1/jobs" "$1/felix"
  name_cache
  if [ "$jmca_cache_key" = "${1##*/}" ]; then
    touch "$1/tried"
  else
    rm -rf "$1" # A jar has changed meanwhile.
  fi
}

# The ranks stop short of the optimising compiler, or every job would set it to work at once. Their
# thresholds leave out what runs only during Init.
rehearse() {
  jmca_cache_rank="java --api $jmca_cache_api -XX:TieredStopAtLevel=3 -XX:-Inline -Xmx256m -cp none
    -XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=20000"
  jmca_cache_rank="$jmca_cache_rank -XX:CompileCommand=compileonly,org.jmca.*::* -XX:CompileCommand=compileonly,mpi.*::*
    -XX:CompileCommand=compileonly,jdk.internal.misc.Unsafe::* -XX:CompileCommand=exclude,org.jmca.spi.datatype.LibcCopy::move*"
  jmca_cache_record="-XX:AOTMode=record -XX:AOTConfiguration=$jmca_cache_api"
  jmca_cache_main=org.jmca.api.Rehearsal
  [ "$jmca_cache_api" = ompi ] || jmca_cache_main=org.jmca.mpj.Rehearsal
  cache_java $jmca_launcher_flags -XX:AOTMode=record -XX:AOTConfiguration=cli.record \
    "-Dorg.jmca.cache=$jmca_cache_folder" \
    -cp "$jmca_cli_path:$jmca_cache_folder/jmca-linked.jar" org.jmca.cli.Main \
    run --timeout 60 --mca mca_base_param_files /dev/null \
    -n 1 $jmca_cache_rank $jmca_cache_record.record $jmca_cache_main : \
    -n 1 $jmca_cache_rank ${jmca_cache_wide:+$jmca_cache_wide $jmca_cache_record-wide.record} $jmca_cache_main
}

in_background() {
  "$@" &
  jmca_cache_makers="$jmca_cache_makers $!"
}

await_makers() {
  jmca_cache_status=0
  for jmca_cache_maker in $jmca_cache_makers; do
    wait "$jmca_cache_maker" || jmca_cache_status=1
  done
  jmca_cache_makers=
  return $jmca_cache_status
}

abandon_cache() {
  kill $jmca_cache_makers
  wait
  rm -rf "$jmca_cache_folder"
  exit 1
}

# cache_of NAME CLASS_PATH OPTIONS
cache_of() {
  jmca_cache_name=$1 jmca_cache_path=$2
  shift 2
  cache_java "$@" -XX:AOTMode=create "-XX:AOTConfiguration=$jmca_cache_name.record" \
    "-XX:AOTCache=$jmca_cache_name.new" -cp "$jmca_cache_path"
}

# Replaces the subshell that calls it. The rehearsal must not join this job's launcher, take the
# user's parameters, or be among the jobs that jmca ctl finds.
cache_java() {
  cd "$jmca_cache_folder" &&
    exec env -i LC_ALL=C.UTF-8 "JMCA_TMPDIR=$PWD/jobs" "$jmca_jdk/bin/java" \
      "@$jmca_home/etc/jvm.options" -XX:TieredStopAtLevel=1 "-Djmca.home=$jmca_home" "$@"
}
