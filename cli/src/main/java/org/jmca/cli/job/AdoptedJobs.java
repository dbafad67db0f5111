package org.jmca.cli.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.RecordCodec;
import org.jspecify.annotations.Nullable;

/** The spawned jobs that this launcher answers for. See {@link ParentLauncher}. */
final class AdoptedJobs {
  private final List<RankState> ranks;
  private final JobOutput output;
  private final FirstFailure firstFailure;
  private final Executor jobThread;

  // For the job's thread.
  private final Set<SocketChannel> running = new HashSet<>();
  private final Map<ParentLauncher.Purpose, Integer> streams =
      new EnumMap<>(ParentLauncher.Purpose.class);
  private int survivors;
  private boolean ending;

  AdoptedJobs(
      List<RankState> ranks, JobOutput output, FirstFailure firstFailure, Executor jobThread) {
    this.ranks = ranks;
    this.output = output;
    this.firstFailure = firstFailure;
    this.jobThread = jobThread;
  }

  void adopt(ParentLauncher.Hello hello, SocketChannel channel) throws IOException {
    if (ending || hello.spawner() < 0 || hello.spawner() >= ranks.size()) {
      throw new IOException("the job adopts no other");
    }
    RankState spawner = ranks.get(hello.spawner());
    if (hello.purpose() == ParentLauncher.Purpose.OUTCOME) {
      running.add(channel);
      Thread.ofPlatform().daemon().name("jmca-adopted").start(() -> awaitEnd(spawner, channel));
    } else {
      output.connectSpawned(
          spawner,
          streams.merge(hello.purpose(), 1, Integer::sum),
          Channels.newInputStream(channel),
          hello.purpose() == ParentLauncher.Purpose.STDOUT);
    }
  }

  boolean isAnyRunning() {
    return !running.isEmpty();
  }

  /** Their ranks that have finalized and exited well. */
  int survivors() {
    return survivors;
  }

  /** Has their launchers end them. */
  void terminate() {
    ending = true;
    for (SocketChannel channel : running) {
      try {
        channel.shutdownOutput();
      } catch (IOException _) {
        // That one has just ended.
      }
    }
  }

  private void awaitEnd(RankState spawner, SocketChannel channel) {
    ParentLauncher.Outcome outcome = read(channel);
    jobThread.execute(
        () -> {
          running.remove(channel);
          if (outcome == null && !firstFailure.hasFailure()) {
            output.note(
                "jmca: the launcher of a job that rank "
                    + spawner.rank
                    + " spawned has died, and its ranks with it");
          } else if (outcome != null && outcome.status() != 0) {
            String report =
                outcome.report().isEmpty() ? "" : "in a spawned job, " + outcome.report();
            firstFailure.consider(Failure.death(System.nanoTime(), outcome.status(), report));
          } else if (outcome != null) {
            survivors += outcome.survivors();
          }
        });
  }

  private static ParentLauncher.@Nullable Outcome read(SocketChannel channel) {
    try (channel) {
      byte[] frame =
          requireNonNull(new FrameReader().read(channel, LaunchProtocol.MAX_FRAME_BYTES));
      return RecordCodec.decode(frame, ParentLauncher.Outcome.class);
    } catch (IOException _) {
      return null;
    }
  }
}
