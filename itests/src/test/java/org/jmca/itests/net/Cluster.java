package org.jmca.itests.net;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;

/**
 * The hosts alpha, beta and gamma, as namespaces with no way to any real network. Host N has:
 *
 * <ul>
 *   <li>docker0, 172.17.0.1 on every host
 *   <li>eth0, 10.0.0.N, which swallows every packet
 *   <li>eth1, 10.1.0.N and fd00:1::N, on a switch with the others
 * </ul>
 *
 * Each has its own name, shared memory and temporary folder.
 */
final class Cluster implements AutoCloseable {
  private static final String SET_UP =
      """
      set -e
      mount -t tmpfs none /run
      ip link set lo up
      ip link add switch type bridge
      ip link set switch up
      n=0
      for host in alpha beta gamma; do
        n=$((n + 1))
        mkdir -m 700 /run/$host /run/$host-shm
        ip netns add $host
        ip link add to-$host type veth peer name eth1 netns $host
        ip link set to-$host master switch up
        nsenter --net=/run/netns/$host ip -batch - <<END
      link add eth0 type veth peer name docker0
      address add 172.17.0.1/16 dev docker0
      address add 10.0.0.$n/24 dev eth0
      address add 10.1.0.$n/24 dev eth1
      address add fd00:1::$n/64 dev eth1 nodad
      link set eth0 arp off up
      link set docker0 up
      link set eth1 up
      link set lo up
      END
      done
      echo ready
      exec cat
      """;

  private static final String ON_HOST =
      """
      host=$1
      shift
      cd "${FOLDER:-.}" || exit
      export JMCA_TMPDIR=/run/$host
      exec nsenter --net=/run/netns/$host unshare --uts --mount sh -c \\
        'hostname $0 && mount --bind /run/$0-shm /dev/shm && exec "$@"' $host "$@"
      """;

  private static final String ON_RANKS_HOST =
      """
      set -- $(echo $PLACES | cut -d ' ' -f $((PMI_RANK + 1))) "$@"
      """
          + ON_HOST;

  private static final String PATH = System.getenv("PATH") + ":/usr/sbin:/sbin";

  private final Running keeper;

  Cluster() {
    Needs.program("ip");
    Needs.program("nsenter");
    keeper = isolated("sh", "-c", SET_UP).limit(Duration.ofMinutes(30)).start();
    keeper.awaitLines("ready", 1);
  }

  /** A command with a network and mounts of its own. */
  static Launch isolated(Object... words) {
    Path unshare = Needs.program("unshare");
    Needs.that(
        Launch.command(unshare, "-Urnm", "true").run().status() == 0, "leave to make namespaces");
    return Launch.command(unshare, "-Urnm").args(words).env("PATH", PATH);
  }

  /** A job under Hydra. {@code places} names each rank's host, with blanks between. */
  Launch job(String places, Class<?> main, Object... args) {
    return underHydra(List.of(), ON_RANKS_HOST, places, main, args);
  }

  /** As {@link #job}, but Hydra does not end it when a rank is killed. */
  Launch unsupervisedJob(String places, Class<?> main, Object... args) {
    String script = "trap '' USR1; (" + ON_RANKS_HOST + "); exit";
    return underHydra(List.of("-disable-auto-cleanup"), script, places, main, args);
  }

  private Launch underHydra(
      List<String> options, String script, String places, Class<?> main, Object... args) {
    return inside(Needs.program("mpiexec.hydra"), "-hosts", "127.0.0.1")
        .args(options.toArray())
        .args("-n", places.split(" ", -1).length, "sh", "-c", script, "sh")
        .args(Distribution.bin("jmca"), "java", "-cp", Distribution.TEST_CLASSES, main.getName())
        .args(args)
        .env("PLACES", places);
  }

  /** It starts in the folder that the variable {@code FOLDER} names, if any. */
  Launch on(String host, Object... words) {
    return inside("sh", "-c", ON_HOST, "sh", host).args(words);
  }

  /** Its interface stays up, so nothing tells the host. */
  void unplug(String host) {
    inside("ip", "link", "set", "to-" + host, "nomaster").run().assertClean();
  }

  @Override
  public void close() {
    keeper.close();
  }

  private Launch inside(Object... words) {
    return Launch.command(Needs.program("nsenter"), "-t", keeper.process().pid(), "-U", "-n", "-m")
        .args("--preserve-credentials")
        .args(words)
        .env("PATH", PATH);
  }
}
