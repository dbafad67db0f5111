package org.jmca.runtime.control;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jmca.runtime.progress.Headroom;

/** Answers the requests that come to one listening socket, with a thread for each connection. */
final class Server implements AutoCloseable {
  /** How long a caller has to prove itself. */
  static final Duration HANDSHAKE_TIME = Duration.ofSeconds(30);

  /** How many callers may be unproven at once, beside one per rank. The next ousts the oldest. */
  static final int MAX_STRANGERS = 64;

  private static final long RETRY_NANOS = 100_000_000;

  /** Throws unless the caller may make requests. */
  interface Admission {
    void check(Link link) throws IOException;
  }

  private final ServerSocketChannel listener;
  private final int maxUnproven;
  private final Admission admission;
  private final Topics topics;
  private final Workers workers;
  private final SequencedSet<Link> unproven = new LinkedHashSet<>();
  private final Set<Link> admitted = new HashSet<>();
  private volatile boolean leavesInOrder;

  Server(
      ServerSocketChannel listener,
      int ranks,
      Admission admission,
      Topics topics,
      Workers workers) {
    this.listener = listener;
    this.maxUnproven = ranks + MAX_STRANGERS;
    this.admission = admission;
    this.topics = topics;
    this.workers = workers;
  }

  /** Until now, callers have waited in the kernel's queue. */
  void start() {
    workers.start(this::accept);
  }

  /** Has {@link #close} tell the callers that this is no failure. */
  void leaveInOrder() {
    leavesInOrder = true;
  }

  @Override
  public synchronized void close() throws IOException {
    listener.close();
    unproven.forEach(Link::close);
    admitted.forEach(Link::stopReading);
  }

  private void accept() {
    Headroom headroom = new Headroom();
    while (listener.isOpen()) {
      try {
        SocketChannel accepted = listener.accept();
        while (!headroom.allowsWork()) {
          LockSupport.parkNanos(RETRY_NANOS);
        }
        Link link = new Link(accepted);
        enlist(link);
        workers.start(() -> serve(link));
      } catch (IOException | OutOfMemoryError closedOrOutOfResources) {
        if (listener.isOpen()) {
          LockSupport.parkNanos(RETRY_NANOS);
        }
      }
    }
  }

  private synchronized void enlist(Link link) {
    if (!listener.isOpen()) {
      link.close();
    } else if (unproven.size() == maxUnproven) {
      unproven.removeFirst().close();
    }
    unproven.add(link);
  }

  private synchronized void promote(Link link) {
    unproven.remove(link);
    admitted.add(link);
  }

  private synchronized void forget(Link link) {
    unproven.remove(link);
    admitted.remove(link);
  }

  private void serve(Link link) {
    try (link) {
      try (var _ = workers.limit(link, HANDSHAKE_TIME)) {
        admission.check(link);
      }
      promote(link);
      converse(link);
    } catch (IOException | ControlException _) {
      // A caller that leaves, or was never one of ours, is no concern of the job's.
    } finally {
      forget(link);
    }
  }

  private void converse(Link link) throws IOException {
    try {
      while (listener.isOpen()) {
        Message request = link.read();
        link.write(reply(link, request.text(0), request.message(1)));
      }
    } catch (ControlException malformed) {
      link.write(Link.refusal(ControlException.reasonOf(malformed)));
    } finally {
      if (leavesInOrder) {
        link.write(Link.refusal("it has finalized"));
      }
    }
  }

  private byte[] reply(Link link, String topic, Message request) {
    try {
      return Link.answer(
          link.isGuest() ? topics.answerGuest(topic, request) : topics.answer(topic, request));
    } catch (ControlException refused) {
      return Link.refusal(ControlException.reasonOf(refused));
    }
  }
}
