package org.jmca.runtime.dynamic;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.comm.Intercommunicators;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.RemoteRoot;
import org.jmca.runtime.progress.BlockingTask;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.plm.Program;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * One rank's dynamic processes. Of a collective call's suppliers, only the root's are asked, and
 * what fails at the root fails on every member.
 */
public final class DynamicProcesses implements AutoCloseable {
  private final PortSetup setup;
  private final Communicators communicators;
  private final NameService names;
  private final Spawner spawner;
  private final @Nullable String parentPort;
  private final Map<PortName, Port> ports = new ConcurrentHashMap<>();
  private final AtomicInteger joining = new AtomicInteger();
  private volatile @Nullable OpenCommunicator parent;

  /** {@code parentPort} is where the spawner of this job waits, if it has one. */
  public DynamicProcesses(
      PortSetup setup,
      Communicators communicators,
      NameService names,
      Spawner spawner,
      @Nullable String parentPort) {
    this.setup = setup;
    this.communicators = communicators;
    this.names = names;
    this.spawner = spawner;
    this.parentPort = parentPort;
  }

  /** At the end of Init: connects a spawned job to its spawners. */
  public void meetParent() {
    String port = parentPort;
    if (port != null) {
      OpenCommunicator inter = connect(communicators.world(), 0, () -> port, Map::of);
      inter.view().rename("MPI_COMM_PARENT");
      setup.joins().noteRelatives(inter.view().remote());
      parent = inter;
    }
  }

  /** The communicator to the group that spawned this job, until it is freed. */
  public @Nullable OpenCommunicator parent() {
    OpenCommunicator inter = parent;
    return inter != null && communicators.live().contains(inter) ? inter : null;
  }

  /**
   * Whether something outside this job may end a wait of this rank: a port is open, it is in
   * accept, connect or spawn, or it shares a communicator with another job.
   */
  public boolean isOpenToOthers() {
    return !ports.isEmpty() || joining.get() > 0 || setup.joins().any();
  }

  public NameService names() {
    return names;
  }

  public String openPort() {
    Port port = new Port(setup);
    ports.put(port.name(), port);
    return port.name().text();
  }

  public void closePort(String name) {
    Port port = own(name);
    ports.remove(port.name());
    port.close();
  }

  public OpenCommunicator accept(OpenCommunicator comm, int root, Supplier<String> port) {
    return join(comm, root, () -> own(port.get()).accept(comm));
  }

  /** The hint {@code timeout} limits the wait for an accept, in seconds. */
  public OpenCommunicator connect(
      OpenCommunicator comm, int root, Supplier<String> port, Supplier<Map<String, String>> hints) {
    return join(
        comm,
        root,
        () -> call(comm, PortName.parse(port.get()), deadline(hints.get().get("timeout"))));
  }

  public OpenCommunicator spawn(OpenCommunicator comm, int root, Supplier<List<Program>> programs) {
    OpenCommunicator inter =
        join(
            comm,
            root,
            () -> {
              try (Port port = new Port(setup)) {
                return spawner.spawn(programs.get(), port);
              }
            });
    setup.joins().noteRelatives(inter.view().remote());
    return inter;
  }

  /** The rank has told its launcher that it ends in order. */
  public void finalized() {
    spawner.finalized();
  }

  public void closePorts() {
    ports.values().forEach(Port::close);
    ports.clear();
  }

  /** Ends the jobs that this rank has spawned, unless it has {@link #finalized}. */
  @Override
  public void close() {
    closePorts();
    spawner.close();
  }

  private OpenCommunicator join(OpenCommunicator comm, int root, Supplier<RemoteRoot> meeting) {
    joining.incrementAndGet();
    try {
      return Intercommunicators.join(comm, root, meeting);
    } finally {
      joining.decrementAndGet();
    }
  }

  private RemoteRoot call(OpenCommunicator comm, PortName name, @Nullable Deadline deadline) {
    long bridge = communicators.drawId();
    return BlockingTask.run(
        setup.progress(), "jmca-connect", () -> Port.call(setup, comm, name, bridge, deadline));
  }

  private Port own(String name) {
    PortName parsed = PortName.parse(name);
    Port port = ports.get(parsed);
    if (port == null) {
      throw new MpiError(
          ErrorClass.PORT, "this rank has not opened " + parsed + ", or has closed it");
    }
    return port;
  }

  private static @Nullable Deadline deadline(@Nullable String seconds) {
    if (seconds == null) {
      return null;
    }
    if (!seconds.strip().matches("\\d{1,9}")) {
      throw new MpiError(
          ErrorClass.INFO_VALUE, "timeout takes whole seconds, not '" + seconds + "'");
    }
    return Deadline.after(Duration.ofSeconds(Long.parseLong(seconds.strip())));
  }
}
