package org.jmca.itests.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;

/**
 * A {@link Cluster} whose hosts beta and gamma run Debian's sshd, with a banner and a noisy login.
 */
final class SshCluster implements AutoCloseable {
  private static final String FILES =
      """
      set -e
      mkdir -m 700 /run/ssh /run/home
      cd /run/ssh
      ssh-keygen -q -t ed25519 -N '' -f host
      ssh-keygen -q -t ed25519 -N '' -f user
      echo 'Authorised use only' >banner
      echo 'tester:x:1000:1000::/run/home:/bin/sh' >passwd
      printf '%s\\n' 'Host beta' 'HostName 10.1.0.2' 'Host gamma' 'HostName 10.1.0.3' \\
        'Host locked' 'HostName 10.1.0.2' 'PubkeyAuthentication no' \\
        'Host down' 'HostName 10.1.0.2' 'Port 1' 'Host *' 'Port 2222' 'User tester' 'BatchMode yes' \\
        'IdentityFile /run/ssh/user' 'StrictHostKeyChecking no' 'UserKnownHostsFile /dev/null' \\
        'KexAlgorithms curve25519-sha256' >config
      """;

  /** As root, sshd would change to users that the namespace does not have. */
  private static final String SSHD =
      """
      mount --bind /run/ssh/passwd /etc/passwd
      exec unshare -U --map-user=1000 --map-group=1000 "$0" -D -e -f /dev/null -p 2222 -h /run/ssh/host \\
        -o AuthorizedKeysFile=/run/ssh/user.pub -o StrictModes=no -o PidFile=none \\
        -o Banner=/run/ssh/banner -o "SetEnv=JMCA_TMPDIR=$JMCA_TMPDIR" \\
        -o 'ForceCommand=printf Welcome; eval "$SSH_ORIGINAL_COMMAND"' 2>&1
      """;

  private static final List<String> SERVERS = List.of("beta", "gamma");
  private static final Duration CLEARING = Duration.ofSeconds(20);

  final Cluster cluster = new Cluster();
  private final List<Running> daemons = new ArrayList<>();

  SshCluster() {
    Path sshd = Needs.program("sshd");
    Needs.program("ssh");
    cluster.on("alpha", "sh", "-c", FILES).run().assertClean();
    for (String host : SERVERS) {
      daemons.add(cluster.on(host, "sh", "-c", SSHD, sshd).limit(Duration.ofMinutes(30)).start());
      daemons.getLast().awaitLines("Server listening", 1);
    }
  }

  /** One of jmca's commands on alpha. */
  Launch command(String name, Object... args) {
    return cluster
        .on("alpha", Distribution.bin(name))
        .args(args)
        .mca("plm_rsh_args", "-F /run/ssh/config");
  }

  /** {@code mpirun} of a class of the test sources. */
  Launch job(String options, Class<?> main, Object... args) {
    return command("mpirun", (Object[]) options.split(" ", -1))
        .args("-J-XX:TieredStopAtLevel=1", "-cp", Distribution.TEST_CLASSES, main.getName())
        .args(args);
  }

  /** The processes in a host's network, but for its sshd. */
  List<ProcessHandle> processesOn(String host) {
    long daemon = daemons.get(SERVERS.indexOf(host)).process().pid();
    Path network = networkOf(daemon);
    return ProcessHandle.allProcesses()
        .filter(process -> process.pid() != daemon && network.equals(networkOf(process.pid())))
        .toList();
  }

  static Optional<ProcessHandle> find(List<ProcessHandle> processes, String words) {
    return processes.stream()
        .filter(process -> process.info().commandLine().orElse("").contains(words))
        .findFirst();
  }

  void clearByNextJob() {
    command("mpirun", "-H", "beta,gamma", "true").run().assertClean();
  }

  void assertNothingIsLeft() {
    assertNothingIsLeftBut(_ -> false);
  }

  /** An sshd that is cut off keeps trying for much longer. */
  void assertNothingIsLeftButLogins() {
    assertNothingIsLeftBut(process -> process.info().command().orElse("sshd").contains("sshd"));
  }

  private void assertNothingIsLeftBut(Predicate<ProcessHandle> excused) {
    long deadline = System.nanoTime() + CLEARING.toNanos();
    for (String host : SERVERS) {
      while (!processesOn(host).stream().allMatch(excused) && deadline - System.nanoTime() > 0) {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
      assertThat(processesOn(host).stream().filter(excused.negate()).map(ProcessHandle::info))
          .as(host)
          .isEmpty();
    }
    assertThat(cluster.on("alpha", "find", "/run/beta", "/run/gamma", "-mindepth", 2).run().out())
        .isEmpty();
  }

  @Override
  public void close() {
    for (int i = 0; i < daemons.size(); i++) {
      processesOn(SERVERS.get(i)).forEach(ProcessHandle::destroyForcibly);
      daemons.get(i).close();
    }
    cluster.close();
  }

  private static Path networkOf(long pid) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + pid + "/ns/net"));
    } catch (IOException hasEnded) {
      return Path.of("process " + pid);
    }
  }
}
