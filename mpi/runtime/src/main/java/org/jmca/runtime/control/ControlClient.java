package org.jmca.runtime.control;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jmca.runtime.control.Connection.Hello;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.PathProbe;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/** The connections that this rank has made. It keeps one idle connection for each peer. */
final class ControlClient implements AutoCloseable {
  // Once one rank has used up the time, the others still get this long to be asked or read.
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** A peer by its index here, and by its rank in its own job. */
  private record Callee(int index, String address, boolean sameHost, int rank, String secret) {
    List<InetSocketAddress> places() throws IOException {
      return Addresses.parse(address, sameHost);
    }
  }

  private final JobInfo job;
  private final IntFunction<String> addressOf;
  private final OtherJobs others;

  private final Workers workers;
  private final EventLoop loop;
  private final Map<Integer, Connection> idle = new HashMap<>();
  private final Map<Connection, Integer> open = new HashMap<>();
  private final Set<Integer> lost = ConcurrentHashMap.newKeySet();
  private boolean closed;

  ControlClient(
      JobInfo job,
      IntFunction<String> addressOf,
      OtherJobs others,
      Workers workers,
      EventLoop loop) {

    this.job = job;
    this.addressOf = addressOf;
    this.others = others;

    this.workers = workers;
    this.loop = loop;
  }

  /** Sends a request. The result, which must be called once, waits for the reply. */
  Supplier<Reply<byte[]>> send(int rank, String topic, byte[] request, Deadline deadline) {
    Connection link = takeIdle(rank);
    try {
      Connection used = link == null ? dial(rank, deadline) : link;
      link = used;
      try (var _ = limit(used, deadline)) {
        used.request(topic, request);
      }
      return () -> receive(rank, used, deadline);
    } catch (IOException | ControlException | MpiError failure) {
      Reply<byte[]> lost = lost(rank, link, deadline, failure);
      return () -> lost;
    }
  }

  /** The result ends the watch. */
  Runnable watch(int rank, Deadline deadline, Consumer<String> onLoss) {
    Connection link = null;
    List<PathProbe> probes = new ArrayList<>();
    AtomicReference<String> silent = new AtomicReference<>();
    try {
      Callee callee = callee(rank);
      Duration silence = Collections.min(List.of(left(deadline), Connection.KEEP_ALIVE.limit()));
      Connection watched =
          Dialer.dial(
              callee.places(),
              Deadline.after(silence),
              call -> {
                if (!callee.sameHost()) {
                  probes.add(call.probePath(loop, silent::set));
                }
                introduce(call, callee, deadline);
              });
      link = watched;
      // Any reply shows that the rank has this connection among those that it takes leave of.
      try (var _ = limit(watched, deadline)) {
        watched.request("watch", new byte[0]);
        var _ = watched.readReply(rank);
      }
      workers.start(() -> awaitLoss(watched, onLoss));
      return () -> discard(watched);
    } catch (IOException | ControlException | MpiError failure) {
      reportLoss(link, failure, why -> onLoss.accept(requireNonNullElse(silent.get(), why)));
      return () -> {};
    } finally {
      // With the reply, nothing is in flight any more.
      probes.forEach(PathProbe::cancel);
    }
  }

  void hangUp(int rank) {
    discard(takeIdle(rank));
  }

  synchronized void cutOff(int rank) {
    lost.add(rank);
    idle.remove(rank);
    List.copyOf(open.keySet()).stream()
        .filter(link -> Objects.equals(open.get(link), rank))
        .forEach(this::discard);
  }

  private void awaitLoss(Connection link, Consumer<String> onLoss) {
    try {
      // Nothing was asked, so only a rank that leaves in order says anything.
      var _ = link.readReply(-1);
      discard(link);
    } catch (IOException | ControlException failure) {
      reportLoss(link, failure, onLoss);
    }
  }

  private void reportLoss(@Nullable Connection link, Exception failure, Consumer<String> onLoss) {
    boolean wanted = isWanted(link);
    discard(link);
    if (wanted) {
      onLoss.accept(ControlException.reasonOf(failure));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    open.keySet().forEach(Connection::close);
    open.clear();
    idle.clear();
  }

  private Reply<byte[]> receive(int rank, Connection link, Deadline deadline) {
    Reply<byte[]> reply;
    try (var _ = limit(link, deadline)) {
      reply = link.readReply(rank);
    } catch (IOException | ControlException failure) {
      return lost(rank, link, deadline, failure);
    }
    keep(rank, link);
    return reply;
  }

  private Reply<byte[]> lost(
      int rank, @Nullable Connection link, Deadline deadline, Exception failure) {
    discard(link);
    if (lost.contains(rank)) {
      return Reply.refused(rank, Reply.LOST);
    }
    return Reply.refused(
        rank,
        deadline.hasPassed()
            ? "no answer within " + deadline
            : Reply.BROKEN + ControlException.reasonOf(failure));
  }

  private Connection dial(int rank, Deadline deadline) throws IOException {
    Callee callee = callee(rank);
    return Dialer.dial(
        callee.places(), Deadline.after(left(deadline)), link -> introduce(link, callee, deadline));
  }

  private Callee callee(int rank) throws IOException {
    if (lost.contains(rank)) {
      throw new IOException(Reply.LOST);
    }
    if (rank < job.size()) {
      return new Callee(rank, addressOf.apply(rank), job.isLocal(rank), rank, job.secret());
    }
    OtherJobs.Callee guest = others.callee(rank);
    String shared = requireNonNull(others.secretWith(guest.id().job()));
    return new Callee(rank, guest.address(), guest.sameHost(), guest.id().rank(), shared);
  }

  private void introduce(Connection link, Callee callee, Deadline deadline) throws IOException {
    enlist(link, callee.index());
    try (var _ = limit(link, deadline)) {
      Hello hello = new Hello(job.id(), callee.rank());
      link.introduce(Connection.PROTOCOL, hello, callee.secret(), callee.sameHost());
    } catch (IOException failure) {
      discard(link);
      throw failure;
    }
  }

  private Workers.Limit limit(Connection link, Deadline deadline) {
    return workers.limit(link, left(deadline));
  }

  private static Duration left(Deadline deadline) {
    return deadline.hasPassed() ? GRACE : deadline.left();
  }

  private synchronized void enlist(Connection link, int rank) throws IOException {
    if (closed || lost.contains(rank)) {
      throw new IOException(closed ? "the control channel has closed" : Reply.LOST);
    }
    open.put(link, rank);
  }

  private synchronized @Nullable Connection takeIdle(int rank) {
    return idle.remove(rank);
  }

  private synchronized void keep(int rank, Connection link) {
    if (!link.isOpen() || idle.putIfAbsent(rank, link) != null) {
      discard(link);
    }
  }

  private synchronized void discard(@Nullable Connection link) {
    if (link != null) {
      open.remove(link);
      link.close();
    }
  }

  private synchronized boolean isWanted(@Nullable Connection link) {
    return !closed && (link == null || open.containsKey(link));
  }
}
