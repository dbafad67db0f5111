package org.jmca.itests.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jmca.itests.fault.Rounds;
import org.jmca.itests.fault.RoundsJob;
import org.jmca.itests.harness.Chaos;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.Churn;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** {@code ChaosIT} for a job that {@code jmca run} has started through ssh. */
@Tag("soak")
class ChaosAcrossHostsIT {
  private enum Victim {
    RANK,
    HELPER,
    SSH,
    LAUNCHER
  }

  private enum Moment {
    LOGIN(1200),
    INIT(600),
    TRAFFIC(300),
    FINALIZE(20);

    final int windowMillis;

    Moment(int windowMillis) {
      this.windowMillis = windowMillis;
    }
  }

  @TempDir Path folder;
  @AutoClose private final SshCluster hosts = new SshCluster();

  @TestFactory
  Stream<DynamicTest> aKilledJobEndsAndLeavesNothingOnAnyHost() {
    return Chaos.runs(this::run);
  }

  @Test
  void aHostThatIsCutOffEndsItsOwnRanks() {
    try (Running job =
        hosts
            .command("mpirun", "-H", "beta,gamma", "sh", "-c", "echo waiting; exec sleep 600")
            .start()) {
      job.awaitLines("waiting", 2);
      hosts.cluster.unplug("beta");
      job.await().assertFailed("lost the host beta");
    }
    hosts.assertNothingIsLeftButLogins();
  }

  @Test
  void aJobThatSurvivesFailuresOutlivesARankAndThenASilentHost() throws Exception {
    Function<Object[], Launch> launch =
        args ->
            hosts
                .job("--with-ft ulfm -H alpha:2,beta:2,gamma:2", Rounds.class, args)
                .limit(Duration.ofMinutes(4));
    try (RoundsJob job = new RoundsJob(6, folder.resolve("stop"), 1, launch)) {
      job.running.signal("KILL", job.pid(5));
      job.awaitShrunk(5);
      Thread.sleep(Duration.ofSeconds(35)); // A helper of another job would have given up by now.
      hosts.cluster.unplug("beta");
      job.awaitShrunk(3);

      assertThat(job.finish(3).assertStatus(0).err().lines().sorted())
          .satisfiesExactly(
              line -> assertThat(line).startsWith("jmca: rank 2 on beta"),
              line -> assertThat(line).startsWith("jmca: rank 3 on beta"),
              line -> assertThat(line).startsWith("jmca: rank 5 on gamma"));
    }
    hosts.assertNothingIsLeftButLogins();
  }

  @Test
  void aLauncherThatIsSuspendedForLongLosesNothing() throws Exception {
    Path stop = folder.resolve("stop");
    try (Running job =
        hosts.job("-H beta,gamma", Churn.class, stop).limit(Duration.ofMinutes(3)).start()) {
      job.awaitLines(Churn.RUNNING, 2);
      long[] here = job.processes().stream().mapToLong(ProcessHandle::pid).toArray();
      job.signal("STOP", here);
      Thread.sleep(Duration.ofSeconds(45));
      job.signal("CONT", here);
      Files.createFile(stop);
      job.await().assertClean();
    }
    hosts.assertNothingIsLeft();
  }

  private void run(int seed, Random random) throws Exception {
    Victim victim = Victim.values()[Math.floorMod(seed, Victim.values().length)];
    Moment moment =
        Moment.values()[Math.floorMod(seed / Victim.values().length, Moment.values().length)];
    Path stop = folder.resolve("stop-" + seed);
    String places = random.nextBoolean() ? "-H alpha,beta,gamma" : "-H beta:2,gamma";
    try (Running job = hosts.job(places, Churn.class, stop, "stay").start()) {
      if (moment == Moment.INIT) {
        job.awaitLines(" ", 3);
      } else if (moment != Moment.LOGIN) {
        job.awaitLines(Churn.RUNNING, 3);
      }
      if (moment == Moment.FINALIZE) {
        Files.createFile(stop);
        job.awaitLines(Churn.FINALIZING, 1);
      }
      job.awaitThat("a " + victim, () -> find(victim, job).isPresent());
      Thread.sleep(random.nextInt(moment.windowMillis));
      assertThat(find(victim, job).orElseThrow().destroyForcibly()).isTrue();
      Outcome outcome = job.await().assertFailed();
      if (victim != Victim.LAUNCHER) {
        // A JVM that gets SIGTERM in its first milliseconds says a word of its own.
        assertThat(
                outcome
                    .err()
                    .lines()
                    .filter(
                        line -> moment != Moment.LOGIN || !line.startsWith("Runtime.exit(143)")))
            .as("%s in %s", victim, moment)
            .singleElement()
            .asString()
            .containsPattern("^jmca: .* beta");
      }
    }
    if (moment == Moment.LOGIN) {
      hosts.clearByNextJob(); // One that is killed so early has no reaper yet.
    }
    hosts.assertNothingIsLeft();
  }

  private Optional<ProcessHandle> find(Victim victim, Running job) {
    return switch (victim) {
      case RANK -> SshCluster.find(hosts.processesOn("beta"), Churn.class.getName());
      case HELPER -> SshCluster.find(hosts.processesOn("beta"), "cli.Main helper");
      case SSH -> SshCluster.find(job.processes(), "=5 beta ");
      case LAUNCHER -> SshCluster.find(List.of(job.process().toHandle()), "cli.Main run");
    };
  }
}
