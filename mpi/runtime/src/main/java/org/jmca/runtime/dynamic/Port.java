package org.jmca.runtime.dynamic;

import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.RemoteRoot;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.PortClient;
import org.jmca.runtime.control.PortServer;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.route.PeerContact;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.support.launch.JobIds;
import org.jmca.support.linux.Hosts;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * An open port, and the way to call one. A caller asks again and again while it waits, so one that
 * has given up or died soon leaves the queue.
 */
final class Port implements AutoCloseable {
  private record Introduction(PeerContact caller, String pmlProtocol) {}

  private record Queueing(PeerContact caller, long bridge) {}

  /** Each end admits the other. */
  private static final Topic<Introduction, PeerContact> MEET =
      new Topic<>("meet", Introduction.class, PeerContact.class);

  /** The answer says whether an accept has taken this caller. */
  private static final Topic<Queueing, Boolean> WAIT =
      new Topic<>("wait", Queueing.class, Boolean.class);

  private static final long WAIT_MILLIS = 500;
  private static final Duration ANSWER_TIME = Duration.ofSeconds(60);

  private record Waiting(RemoteRoot partner, CountDownLatch taken) {}

  private final PortSetup setup;
  private final Queue<Waiting> callers = new ConcurrentLinkedQueue<>();
  private final PortServer server;
  private final PortName name;
  private volatile @Nullable MpiError closedBecause;

  Port(PortSetup setup) {
    this.setup = setup;
    String secret = JobIds.newSecret();
    try {
      server =
          new PortServer(
              secret, setup.listening(), new Handlers().on(MEET, this::meet).on(WAIT, this::hold));
    } catch (IOException e) {
      throw new MpiError(ErrorClass.PORT, "cannot open a port: " + e.getMessage(), e);
    }
    name = new PortName(secret, Hosts.localName(), server.address());
  }

  PortName name() {
    return name;
  }

  /** Waits for a caller, and keeps messages moving meanwhile. A fault of the group ends that. */
  RemoteRoot accept(@Nullable OpenCommunicator group) {
    while (true) {
      setup.progress().lock();
      try {
        setup
            .progress()
            .await(
                () ->
                    !callers.isEmpty()
                        || closedBecause != null
                        || (group != null && group.hasNoCollectives()));
      } finally {
        setup.progress().unlock();
      }
      MpiError closed = closedBecause;
      if (closed != null) {
        throw closed.again();
      }
      if (group != null) {
        group.requireCollectives();
      }
      Waiting first = callers.poll();
      if (first != null) {
        first.taken().countDown();
        if (setup.joins().answers(first.partner().peer())) {
          return first.partner();
        }
        setup.joins().dismiss(Members.of(first.partner().peer()));
      }
    }
  }

  /** Has {@link #accept} throw, now and from now on. */
  void shut(MpiError reason) {
    closedBecause = reason;
    setup.progress().wake();
  }

  @Override
  public void close() {
    shut(new MpiError(ErrorClass.PORT, "the port was closed"));
    server.close();
  }

  /** Blocks until an accept at the named port has taken this rank, or the deadline has passed. */
  static RemoteRoot call(
      PortSetup setup,
      OpenCommunicator group,
      PortName name,
      long bridge,
      @Nullable Deadline deadline) {
    boolean sameHost = name.host().equals(Hosts.localName());
    if (!sameHost && !(name.isForOtherHosts() && setup.listening().forOtherHosts())) {
      throw new MpiError(
          ErrorClass.PORT,
          name + " is on another host; start both jobs with --mca mpi_join_other_hosts true");
    }
    PeerContact self = setup.joins().ownContact();
    try (PortClient port = new PortClient(name.address(), sameHost, name.secret(), ANSWER_TIME)) {
      int peer =
          setup.joins().admit(port.ask(MEET, new Introduction(self, setup.pmlProtocol().get())));
      while (!port.ask(WAIT, new Queueing(self, bridge))) {
        try {
          group.requireCollectives();
          if (deadline != null && deadline.hasPassed()) {
            throw new MpiError(
                ErrorClass.PORT, "nobody accepted at " + name + " within " + deadline);
          }
        } catch (MpiError givenUp) {
          setup.joins().dismiss(Members.of(peer));
          throw givenUp;
        }
      }
      return new RemoteRoot(peer, bridge);
    } catch (IOException e) {
      throw new MpiError(
          ErrorClass.PORT, name + " is not open under that name: " + e.getMessage(), e);
    } catch (ControlException e) {
      throw new MpiError(ErrorClass.PORT, name + " refused: " + e.getMessage(), e);
    }
  }

  private PeerContact meet(Introduction request) {
    if (!request.pmlProtocol().equals(setup.pmlProtocol().get())) {
      throw new ControlException(
          "its job uses " + setup.pmlProtocol().get() + ", and this one " + request.pmlProtocol());
    }
    setup.joins().admit(request.caller());
    return setup.joins().ownContact();
  }

  private boolean hold(Queueing request) {
    int peer = setup.joins().admit(request.caller());
    Waiting waiting = new Waiting(new RemoteRoot(peer, request.bridge()), new CountDownLatch(1));
    callers.add(waiting);
    setup.progress().wake();
    try {
      var _ = waiting.taken().await(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    boolean taken = !callers.remove(waiting);
    if (!taken) {
      // If it still waits, its next request admits it again.
      setup.joins().dismiss(Members.of(peer));
    }
    return taken;
  }
}
