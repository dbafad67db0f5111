package org.jmca.ptl.pmi;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Map;
import java.util.Optional;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.FolderHold;
import org.jmca.support.launch.InitWatchdog;
import org.jmca.support.launch.JobMeeting;
import org.jspecify.annotations.Nullable;

/** The start of the conversation, in which a rank learns its place and meets the others. */
final class PmiInit {
  record Joined(JobInfo job, FolderHold hold) {}

  private final PmiClient launcher;
  private final Map<String, String> environment;
  private final int rank;
  private final int size;
  private final Store store;

  PmiInit(PmiClient launcher, Map<String, String> environment) throws IOException {
    this.launcher = launcher;
    this.environment = environment;
    if (environment.containsKey("PMI_FD")) {
      size = number(environment, "PMI_SIZE");
      rank = number(environment, "PMI_RANK");
    } else {
      launcher.ask("initack pmiid=" + number(environment, "PMI_ID"), "initack");
      size = launcher.next().require("set").number("size");
      rank = launcher.next().require("set").number("rank");
      launcher.next().require("set");
    }
    if (rank < 0 || rank >= size) {
      throw new ProtocolException("rank " + rank + " is outside a job of " + size);
    }
    launcher.ask("init pmi_version=1 pmi_subversion=1", "response_to_init").granted();
    store = new Store(launcher, launcher.ask("get_my_kvsname", "my_kvsname").text("kvsname"));
  }

  static int number(Map<String, String> environment, String name) throws IOException {
    try {
      return Integer.parseInt(environment.getOrDefault(name, "").strip());
    } catch (NumberFormatException e) {
      throw new IOException("the variable " + name + " does not hold a number", e);
    }
  }

  Store store() {
    return store;
  }

  /** Returns once every rank has come. This process then holds the job's folder. */
  Joined meet(int limitSeconds) throws IOException {
    int app = launcher.ask("get_appnum", "appnum").number("appnum");
    int universe = launcher.ask("get_universe_size", "universe_size").number("size");
    JobMeeting.Exchange exchange =
        new JobMeeting.Exchange() {
          @Override
          public void put(String key, byte[] value) throws IOException {
            store.put(rank, key, value);
          }

          @Override
          public byte @Nullable [] ofRankZero(String key) throws IOException {
            return store.get(0, key);
          }

          @Override
          public void awaitOthers() throws IOException {
            awaitBarrier(limitSeconds);
          }
        };
    JobMeeting.Met met = JobMeeting.meet(exchange, rank, environment);
    JobInfo job =
        new JobInfo(
            met.identity().id(),
            met.name(),
            met.identity().secret(),
            rank,
            size,
            met.localRanks(),
            Math.max(0, app),
            Math.max(size, universe),
            met.hold().folder());
    return new Joined(job, met.hold());
  }

  private void awaitBarrier(int limitSeconds) throws IOException {
    InitWatchdog late =
        new InitWatchdog(InitWatchdog.Daemon.HYDRA, environment, rank, size, limitSeconds);
    launcher.enterBarrier();
    while (!launcher.awaitBarrier(1)) {
      Optional<String> reason = late.afterOneMoreSecond();
      if (reason.isPresent()) {
        PmiModule.endJob(store, 1);
        throw new IOException(reason.get());
      }
    }
  }
}
