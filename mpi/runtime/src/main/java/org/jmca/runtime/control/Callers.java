package org.jmca.runtime.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jspecify.annotations.Nullable;

/** The connections that this rank has made. It keeps one idle connection for each peer. */
final class Callers implements AutoCloseable {
  // Once one rank has used up the time, the others still get this long to be asked or read.
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final JobInfo job;
  private final IntFunction<String> addressOf;
  private final OtherJobs others;
  private final Handshake handshake;
  private final Workers workers;
  private final Map<Integer, Link> idle = new HashMap<>();
  private final Set<Link> open = new HashSet<>();
  private boolean closed;

  Callers(
      JobInfo job,
      IntFunction<String> addressOf,
      OtherJobs others,
      Handshake handshake,
      Workers workers) {
    this.job = job;
    this.addressOf = addressOf;
    this.others = others;
    this.handshake = handshake;
    this.workers = workers;
  }

  /** Sends a request. The result, which must be called once, waits for the reply. */
  Supplier<Reply> send(int rank, byte[] request, Deadline deadline) {
    Link link = takeIdle(rank);
    try {
      Link used = link == null ? dial(rank, deadline) : link;
      link = used;
      try (var _ = limit(used, deadline)) {
        used.write(request);
      }
      return () -> receive(rank, used, deadline);
    } catch (IOException | ControlException | MpiError failure) {
      Reply lost = lost(rank, link, deadline, failure);
      return () -> lost;
    }
  }

  /** The result ends the watch. */
  Runnable watch(int rank, Deadline deadline, Consumer<String> onLoss) {
    Link link = null;
    try {
      Link watched = dial(rank, deadline);
      link = watched;
      // Any reply shows that the rank has this connection among those that it takes leave of.
      try (var _ = limit(watched, deadline)) {
        watched.write(Link.request("watch", Message.EMPTY));
        watched.read();
      }
      workers.start(() -> awaitLoss(watched, onLoss));
      return () -> discard(watched);
    } catch (IOException | ControlException | MpiError failure) {
      reportLoss(link, failure, onLoss);
      return () -> {};
    }
  }

  void hangUp(int rank) {
    discard(takeIdle(rank));
  }

  private void awaitLoss(Link link, Consumer<String> onLoss) {
    try {
      // Nothing was asked, so only a rank that leaves in order says anything.
      link.read();
      discard(link);
    } catch (IOException | ControlException failure) {
      reportLoss(link, failure, onLoss);
    }
  }

  private void reportLoss(@Nullable Link link, Exception failure, Consumer<String> onLoss) {
    boolean wanted = isWanted(link);
    discard(link);
    if (wanted) {
      onLoss.accept(ControlException.reasonOf(failure));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    open.forEach(Link::close);
    open.clear();
    idle.clear();
  }

  private Reply receive(int rank, Link link, Deadline deadline) {
    Reply reply;
    try (var _ = limit(link, deadline)) {
      reply = link.readReply(rank);
    } catch (IOException | ControlException failure) {
      return lost(rank, link, deadline, failure);
    }
    keep(rank, link);
    return reply;
  }

  private Reply lost(int rank, @Nullable Link link, Deadline deadline, Exception failure) {
    discard(link);
    return Reply.refused(
        rank,
        deadline.hasPassed()
            ? "no answer within " + deadline
            : "no answer: " + ControlException.reasonOf(failure));
  }

  private Link dial(int rank, Deadline deadline) throws IOException {
    if (rank < job.size()) {
      List<InetSocketAddress> places = Addresses.parse(addressOf.apply(rank), job.isLocal(rank));
      return dial(places, deadline, link -> handshake.call(link, rank));
    }
    OtherJobs.Callee guest = others.callee(rank);
    Handshake shared = new Handshake(requireNonNull(others.secretWith(guest.id().job())));
    return dial(
        Addresses.parse(guest.address(), guest.sameHost()),
        deadline,
        link -> shared.callAsGuest(link, guest.id().rank(), job.id()));
  }

  private Link dial(List<InetSocketAddress> places, Deadline deadline, Server.Admission proof)
      throws IOException {
    return Dialer.dial(
        places,
        deadline.hasPassed() ? Deadline.after(GRACE) : deadline,
        link -> {
          enlist(link);
          try (var _ = limit(link, deadline)) {
            proof.check(link);
          } catch (IOException failure) {
            discard(link);
            throw failure;
          }
        });
  }

  private Workers.Limit limit(Link link, Deadline deadline) {
    return workers.limit(link, deadline.hasPassed() ? GRACE : deadline.left());
  }

  private synchronized void enlist(Link link) throws IOException {
    if (closed) {
      throw new IOException("the control channel has closed");
    }
    open.add(link);
  }

  private synchronized @Nullable Link takeIdle(int rank) {
    return idle.remove(rank);
  }

  private synchronized void keep(int rank, Link link) {
    if (!link.isOpen() || idle.putIfAbsent(rank, link) != null) {
      discard(link);
    }
  }

  private synchronized void discard(@Nullable Link link) {
    if (link != null) {
      open.remove(link);
      link.close();
    }
  }

  private synchronized boolean isWanted(@Nullable Link link) {
    return !closed && (link == null || open.contains(link));
  }
}
