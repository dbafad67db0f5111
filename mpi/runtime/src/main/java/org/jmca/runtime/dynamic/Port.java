package org.jmca.runtime.dynamic;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.comm.Partner;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Deadline;
import org.jmca.runtime.control.Hatch;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.route.Contact;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.support.launch.Hosts;
import org.jmca.support.launch.JobIds;
import org.jspecify.annotations.Nullable;

/**
 * An open port, and the way to call one. A caller asks again and again while it waits, so one that
 * has given up or died soon leaves the queue.
 *
 * <pre>
 * meet: contact, pml     -&gt; contact           each end admits the other
 * wait: contact, bridge  -&gt; whether an accept has taken this caller
 * </pre>
 */
final class Port implements AutoCloseable {
  private static final String MEET = "meet";
  private static final String WAIT = "wait";
  private static final long WAIT_MILLIS = 500;
  private static final Duration ANSWER_TIME = Duration.ofSeconds(60);

  private record Waiting(Partner partner, CountDownLatch taken) {}

  private final RankCore core;
  private final Queue<Waiting> callers = new ConcurrentLinkedQueue<>();
  private final Hatch hatch;
  private final PortName name;
  private volatile @Nullable MpiError closedBecause;

  Port(RankCore core) {
    this.core = core;
    String secret = JobIds.newSecret();
    try {
      hatch = new Hatch(secret, core.listening(), Map.of(MEET, this::meet, WAIT, this::hold));
    } catch (IOException e) {
      throw new MpiError(ErrorClass.PORT, "cannot open a port: " + e.getMessage(), e);
    }
    name = new PortName(secret, Hosts.localName(), hatch.address());
  }

  PortName name() {
    return name;
  }

  /** Waits for a caller, and keeps messages moving meanwhile. */
  Partner accept() {
    while (true) {
      core.progress().lock();
      try {
        core.progress().await(() -> !callers.isEmpty() || closedBecause != null);
      } finally {
        core.progress().unlock();
      }
      MpiError closed = closedBecause;
      if (closed != null) {
        throw new MpiError(closed.errorClass(), closed.detail());
      }
      Waiting first = callers.poll();
      if (first != null) {
        first.taken().countDown();
        if (core.joins().answers(first.partner().peer())) {
          return first.partner();
        }
        core.joins().dismiss(Members.of(first.partner().peer()));
      }
    }
  }

  /** Has {@link #accept} throw, now and from now on. */
  void shut(MpiError reason) {
    closedBecause = reason;
    core.progress().wake();
  }

  @Override
  public void close() {
    shut(new MpiError(ErrorClass.PORT, "the port was closed"));
    hatch.close();
  }

  /** Blocks until an accept at the named port has taken this rank, or the deadline has passed. */
  static Partner call(RankCore core, PortName name, long bridge, @Nullable Deadline deadline) {
    boolean sameHost = name.host().equals(Hosts.localName());
    if (!sameHost && !(name.isForOtherHosts() && core.listensToOtherHosts())) {
      throw new MpiError(
          ErrorClass.PORT,
          name + " is on another host; start both jobs with --mca mpi_join_other_hosts true");
    }
    Message self = core.joins().contactOf(core.self().index()).encode();
    try (Hatch.Caller port =
        new Hatch.Caller(name.address(), sameHost, name.secret(), ANSWER_TIME)) {
      int peer =
          core.joins().admit(Contact.decode(port.ask(MEET, Message.of(self, core.pmlProtocol()))));
      while (!Boolean.parseBoolean(port.ask(WAIT, Message.of(self, bridge)).text(0))) {
        if (deadline != null && deadline.hasPassed()) {
          core.joins().dismiss(Members.of(peer));
          throw new MpiError(ErrorClass.PORT, "nobody accepted at " + name + " within " + deadline);
        }
      }
      return new Partner(peer, bridge);
    } catch (IOException e) {
      throw new MpiError(
          ErrorClass.PORT, name + " is not open under that name: " + e.getMessage(), e);
    } catch (ControlException e) {
      throw new MpiError(ErrorClass.PORT, name + " refused: " + e.getMessage(), e);
    }
  }

  private Message meet(Message request) {
    if (!request.text(1).equals(core.pmlProtocol())) {
      throw new ControlException(
          "its job uses " + core.pmlProtocol() + ", and this one " + request.text(1));
    }
    core.joins().admit(Contact.decode(request.message(0)));
    return core.joins().contactOf(core.self().index()).encode();
  }

  private Message hold(Message request) {
    int peer = core.joins().admit(Contact.decode(request.message(0)));
    Waiting waiting = new Waiting(new Partner(peer, request.number(1)), new CountDownLatch(1));
    callers.add(waiting);
    core.progress().wake();
    try {
      var _ = waiting.taken().await(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    boolean taken = !callers.remove(waiting);
    if (!taken) {
      // If it still waits, its next request admits it again.
      core.joins().dismiss(Members.of(peer));
    }
    return Message.of(taken);
  }
}
