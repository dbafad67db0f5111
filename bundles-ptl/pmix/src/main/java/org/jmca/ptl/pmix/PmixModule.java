package org.jmca.ptl.pmix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jmca.ptl.pmix.Libpmix.Name;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.InitWatchdog;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobMeeting;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.LocalRanks;
import org.jmca.support.launch.Shutdown;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/** The PMIx client. The connection is the library's, so a link holds only the job's name there. */
final class PmixModule implements PtlModule, AutoCloseable {
  private static final String PROTOCOL = "pmix/1";
  private static final String NAMESPACE = "namespace";
  private static final String SURVIVES = "survives";

  /** Sets the runtime's keys apart from those of the meeting. */
  private static final String PREFIX = "jmca.value.";

  private static final long ABORT_MILLIS = 10_000;

  private final Libpmix pmix;
  private final Map<String, String> environment;
  private final int initSeconds;
  private final AtomicReference<@Nullable LossWatch> watch = new AtomicReference<>();
  private volatile @Nullable LauncherLink link;

  PmixModule(Libpmix pmix, Map<String, String> environment, int initSeconds) {
    this.initSeconds = initSeconds;
    this.pmix = pmix;
    this.environment = environment;
  }

  @Override
  public LauncherLink connect() throws IOException {
    Name self = pmix.init();
    String namespace = self.namespace();
    Name everyRank = new Name(namespace, Structs.EVERY_RANK);
    Integer size = pmix.get(everyRank, "pmix.job.size", Structs::numberIn);
    if (size == null) {
      throw new IOException("the PMIx server does not tell the job's size");
    }
    int universe = requireNonNullElse(pmix.get(everyRank, "pmix.univ.size", Structs::numberIn), 0);
    int app = requireNonNullElse(pmix.get(self, "pmix.appnum", Structs::numberIn), 0);
    JobMeeting.Exchange exchange =
        new JobMeeting.Exchange() {
          private boolean hasValues;

          @Override
          public void put(String key, byte[] value) throws IOException {
            pmix.put(key, value);
            hasValues = true;
          }

          @Override
          public byte @Nullable [] ofRankZero(String key) throws IOException {
            return pmix.get(new Name(namespace, 0), key, Structs::bytesIn);
          }

          @Override
          public void awaitOthers() throws IOException {
            // All ranks put before the same fences, so they agree on which collect.
            awaitFence(self, size, hasValues);
            hasValues = false;
          }
        };
    JobMeeting.Met met = JobMeeting.meet(exchange, self.rank(), environment);
    JobInfo job =
        new JobInfo(
            met.identity().id(),
            met.name(),
            met.identity().secret(),
            self.rank(),
            size,
            met.localRanks(),
            app,
            Math.max(size, universe),
            met.hold().folder());
    return new LauncherLink(PROTOCOL, job, met.hold(), Map.of(NAMESPACE, namespace));
  }

  @Override
  public void attach(LauncherLink link, PtlEvents events) throws IOException {
    link.requireProtocol(PROTOCOL);
    this.link = link;
    watch.set(new LossWatch(pmix, events));
  }

  @Override
  public LauncherLink detach() {
    close();
    return link();
  }

  @Override
  public String hostName(int rank) {
    if (link().job().isLocal(rank)) {
      return Hosts.localName();
    }
    byte[] name = fetch(rank, LaunchProtocol.HOST_KEY);
    return name == null ? "an unknown host" : new String(name, UTF_8);
  }

  @Override
  public void put(String key, byte[] value) {
    try {
      pmix.put(PREFIX + key, value);
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  @Override
  public void fence() {
    try {
      pmix.fence(namespace(), true);
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  @Override
  public byte @Nullable [] get(int rank, String key) {
    return fetch(rank, PREFIX + key);
  }

  @Override
  public void abort(int status, String report) {
    new LocalRanks(link().job().folder()).report(link().job().rank(), report);
    endJob(status);
  }

  private void endJob(int status) {
    // The library waits for its server's answer with no limit.
    Thread call =
        Thread.ofPlatform().name("jmca-ptl-pmix").daemon().start(() -> pmix.abort(status));
    try {
      call.join(ABORT_MILLIS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean surviveFailures() {
    link = link().withState(Map.of(NAMESPACE, namespace(), SURVIVES, true));
    fence();
    return false;
  }

  @Override
  public void finish() {
    close();
    try {
      pmix.finish();
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  /** Open MPI itself names a rank that leaves early, and ends the others with a signal. */
  @Override
  public void abandon() {
    if (link().state().containsKey(SURVIVES)) {
      return;
    }
    boolean underOpenMpi =
        environment.containsKey("OMPI_COMM_WORLD_RANK") && !namespace().startsWith("slurm");
    if (!underOpenMpi && Shutdown.signal().isEmpty()) {
      abort(1, "exited without calling Finalize");
    }
    try {
      JobFolders.discard(link().job().folder());
    } catch (IOException _) {
      // The next job clears it away.
    }
  }

  @Override
  public void close() {
    LossWatch current = watch.getAndSet(null);
    if (current != null) {
      current.close();
    }
  }

  private void awaitFence(Name self, int size, boolean collects) throws IOException {
    InitWatchdog late =
        new InitWatchdog(InitWatchdog.Daemon.OPEN_MPI, environment, self.rank(), size, initSeconds);
    FutureTask<Name> fence =
        new FutureTask<>(
            () -> {
              pmix.fence(self.namespace(), collects);
              return self;
            });
    Thread.ofPlatform().name("jmca-ptl-pmix").daemon().start(fence);
    while (true) {
      try {
        fence.get(1, TimeUnit.SECONDS);
        return;
      } catch (TimeoutException _) {
        Optional<String> reason = late.afterOneMoreSecond();
        if (reason.isPresent()) {
          endJob(1);
          throw new IOException(reason.get());
        }
      } catch (ExecutionException e) {
        throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("Init was interrupted", e);
      }
    }
  }

  private byte @Nullable [] fetch(int rank, String key) {
    try {
      return pmix.get(new Name(namespace(), rank), key, Structs::bytesIn);
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  private LauncherLink link() {
    return requireNonNull(link);
  }

  private String namespace() {
    return (String) requireNonNull(link().state().get(NAMESPACE));
  }

  private static MpiError unserved(IOException cause) {
    return new MpiError(ErrorClass.OTHER, String.valueOf(cause.getMessage()), cause);
  }
}
