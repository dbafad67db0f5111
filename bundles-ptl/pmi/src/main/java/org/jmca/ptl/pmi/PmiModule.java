package org.jmca.ptl.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.IgnoredSignals;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.LocalRanks;
import org.jmca.support.launch.Shutdown;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/** The PMI-1 client. */
final class PmiModule implements PtlModule, AutoCloseable {
  private static final String PROTOCOL = "pmi/1";
  private static final int KILL_SECONDS = 5;

  // What a link's state holds.
  private static final String CONNECTION = "connection";
  private static final String STORE_NAME = "store";
  private static final String UNREAD = "unread";
  private static final String SURVIVES = "survives";

  private record Attached(LauncherLink link, PmiClient launcher, Store store) {}

  private final Map<String, String> environment;
  private final int initSeconds;
  private volatile @Nullable Attached attached;

  private volatile boolean survives;

  /** What {@link #connect} began, for {@link #attach} to go on with. */
  private volatile @Nullable PmiClient conversation;

  PmiModule(Map<String, String> environment, int initSeconds) {
    this.environment = environment;
    this.initSeconds = initSeconds;
  }

  @Override
  public LauncherLink connect() throws IOException {
    Object connection =
        environment.containsKey("PMI_FD")
            ? Integer.valueOf(PmiInit.number(environment, "PMI_FD"))
            : PortWire.connect(environment.getOrDefault("PMI_PORT", ""));
    try {
      PmiClient launcher = converse(connection, new byte[0]);
      PmiInit arrival = new PmiInit(launcher, environment);
      PmiInit.Joined met = arrival.meet(initSeconds);
      Map<String, Object> state =
          Map.of(CONNECTION, connection, STORE_NAME, arrival.store().name());
      return new LauncherLink(PROTOCOL, met.job(), met.hold(), state);
    } catch (IOException e) {
      hangUp(connection);
      throw new IOException("cannot join the job over PMI: " + e.getMessage(), e);
    }
  }

  @Override
  public void attach(LauncherLink link, PtlEvents events) throws IOException {
    link.requireProtocol(PROTOCOL);
    Map<String, Object> state = link.state();
    PmiClient launcher = conversation;
    if (launcher == null) {
      byte[] unread = (byte[]) state.getOrDefault(UNREAD, new byte[0]);
      launcher = converse(requireNonNull(state.get(CONNECTION)), unread);
    }
    survives = Boolean.TRUE.equals(state.get(SURVIVES));
    String name = (String) requireNonNull(state.get(STORE_NAME));
    attached = new Attached(link, launcher, new Store(launcher, name));
    launcher.onLoss(events::connectionLost);
  }

  @Override
  public LauncherLink detach() {
    Attached now = attached();
    Map<String, Object> state = new HashMap<>(now.link().state());
    state.put(UNREAD, now.launcher().stop());
    state.put(SURVIVES, survives);
    conversation = null;
    return now.link().withState(state);
  }

  @Override
  public String hostName(int rank) {
    if (job().isLocal(rank)) {
      return Hosts.localName();
    }
    byte[] name = get(rank, LaunchProtocol.HOST_KEY);
    return name == null ? "an unknown host" : new String(name, UTF_8);
  }

  @Override
  public void put(String key, byte[] value) {
    try {
      attached().store().put(job().rank(), key, value);
    } catch (IOException e) {
      throw unserved("put", e);
    }
  }

  @Override
  public void fence() {
    try {
      PmiClient launcher = attached().launcher();
      launcher.enterBarrier();
      launcher.awaitBarrier(Long.MAX_VALUE);
    } catch (IOException e) {
      throw unserved("barrier", e);
    }
  }

  @Override
  public byte @Nullable [] get(int rank, String key) {
    try {
      return attached().store().get(rank, key);
    } catch (IOException e) {
      throw unserved("get", e);
    }
  }

  @Override
  public void abort(int status, String report) {
    attached().launcher().onLoss(null);
    new LocalRanks(job().folder()).report(job().rank(), report);
    endJob(status);
  }

  private void endJob(int status) {
    new AbortNotice(attached().launcher(), job()).post();
    endJob(attached().store(), status);
  }

  /** Has the launcher kill every rank, and waits for that. */
  static void endJob(Store store, int status) {
    try {
      // The answer comes from the launcher's far end, which by then has the report to print.
      store.get(0, "jmca.nothing");
    } catch (IOException _) {
      // It may still hear the abort.
    }
    try {
      store.launcher().tell("abort exitcode=" + status);
      store.launcher().awaitEnd(KILL_SECONDS);
    } catch (IOException _) {
      // The launcher is gone, and the other ranks see that for themselves.
    }
  }

  @Override
  public boolean surviveFailures() {
    survives = true;
    IgnoredSignals.add("USR1"); // Hydra's news of a death, which would end a JVM.
    fence();
    return false;
  }

  @Override
  public void finish() {
    Attached now = attached();
    now.launcher().onLoss(null);
    try {
      now.launcher().ask("finalize", "finalize_ack");
      hangUp(now.link().state().get(CONNECTION));
    } catch (IOException e) {
      throw unserved("finalize", e);
    }
  }

  /** Hydra takes an exit with status 0 for success, and srun lets the other ranks wait. */
  @Override
  public void abandon() {
    if (survives) {
      return;
    }
    String signal = Shutdown.signal().orElse("");
    if (signal.equals("SIGTERM")) {
      terminated();
    } else {
      abort(1, signal.isEmpty() ? "exited without calling Finalize" : "was ended by " + signal);
    }
  }

  /** A launcher may answer an abort with SIGTERM, which is then no failure of this rank's. */
  private void terminated() {
    attached().launcher().onLoss(null);
    LocalRanks localRanks = new LocalRanks(job().folder());
    if (new AbortNotice(attached().launcher(), job()).isPosted()) {
      localRanks.clear();
    } else if (localRanks.reportIfFirst(job().rank(), "was ended by SIGTERM")) {
      endJob(1);
    }
  }

  @Override
  public void close() {
    PmiClient current = conversation;
    if (current != null) {
      current.stop();
    }
  }

  private PmiClient converse(Object connection, byte[] unread) throws IOException {
    Wire wire;
    try {
      wire =
          connection instanceof Socket socket
              ? new PortWire(socket)
              : new DescriptorWire((Integer) connection);
    } catch (IllegalCallerException e) {
      throw new IOException(
          "PMI_FD needs native access: give java --enable-native-access=ALL-UNNAMED, or give"
              + " Hydra -pmi-port",
          e);
    }
    PmiClient started = new PmiClient(wire, unread).start();
    conversation = started;
    return started;
  }

  /** An inherited descriptor is the process's, and closes with it. */
  private static void hangUp(@Nullable Object connection) throws IOException {
    if (connection instanceof Socket socket) {
      socket.close();
    }
  }

  private Attached attached() {
    return requireNonNull(attached);
  }

  private JobInfo job() {
    return attached().link().job();
  }

  private static MpiError unserved(String request, IOException cause) {
    return new MpiError(
        ErrorClass.OTHER,
        "the launcher did not serve a PMI " + request + ": " + cause.getMessage(),
        cause);
  }
}
