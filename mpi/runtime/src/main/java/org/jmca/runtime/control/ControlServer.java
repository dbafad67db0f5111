package org.jmca.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jmca.support.net.Acceptor;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.Protocol;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.thread.HeapHeadroom;
import org.jmca.support.wire.RecordCodec;

/** Answers the requests that come to some listening sockets, with a thread for each connection. */
final class ControlServer implements AutoCloseable {
  /** How many callers may be unproven at once, beside one per rank. The next ousts the oldest. */
  static final int MAX_STRANGERS = 64;

  private static final Duration HANDSHAKE_TIME = Duration.ofSeconds(30);
  private static final long RETRY_NANOS = 100_000_000;

  /** The secret that a caller must know, and what it may then ask. */
  record Access(String secret, Handlers handlers) {}

  /** Who may call at one socket. */
  interface Admission {
    Access of(Connection.Hello hello) throws ProtocolException;
  }

  private final EventLoop loop = new EventLoop();
  private final HeapHeadroom headroom = new HeapHeadroom();
  private final Workers workers;
  private final Set<Connection> admitted = ConcurrentHashMap.newKeySet();
  private volatile boolean leavesInOrder;
  private volatile boolean closed;

  ControlServer(Workers workers) throws IOException {
    this.workers = workers;
  }

  /** Before {@link #start}. So many ranks may call at once. */
  void listen(
      List<ServerSocketChannel> listeners, Protocol protocol, int ranks, Admission admission)
      throws IOException {
    Acceptor acceptor =
        new Acceptor(
            loop, protocol, HANDSHAKE_TIME, ranks + MAX_STRANGERS, new Entrance(admission));
    for (ServerSocketChannel listener : listeners) {
      acceptor.serve(listener);
    }
  }

  EventLoop loop() {
    return loop;
  }

  /** Until now, callers have waited in the kernel's queue. */
  void start() {
    loop.start(
        workers::newThread,
        _ -> {
          LockSupport.parkNanos(RETRY_NANOS); // Memory or descriptors may come back.
          return true;
        });
  }

  /** Has {@link #close} tell the callers that this is no failure. */
  void leaveInOrder() {
    leavesInOrder = true;
  }

  @Override
  public void close() throws IOException {
    closed = true;
    loop.close();
    admitted.forEach(Connection::stopReading);
  }

  private void serve(Connection connection, Handlers handlers) {
    try (connection) {
      converse(connection, handlers);
    } catch (IOException _) {
      // A caller that leaves is no concern of the job's.
    } finally {
      admitted.remove(connection);
    }
  }

  private void converse(Connection connection, Handlers handlers) throws IOException {
    try {
      while (!closed) {
        Connection.Request request = connection.readRequest();
        try {
          connection.answer(handlers.answer(request.topic(), request.body()));
        } catch (ControlException refused) {
          connection.refuse(ControlException.reasonOf(refused));
        }
      }
    } catch (ProtocolException malformed) {
      connection.refuse(ControlException.reasonOf(malformed));
    } finally {
      if (leavesInOrder) {
        connection.refuse("it has finalized");
      }
    }
  }

  private final class Entrance implements Acceptor.Owner {
    private final Admission admission;

    Entrance(Admission admission) {
      this.admission = admission;
    }

    @Override
    public void prepare(SocketChannel channel) throws IOException {
      while (!headroom.allowsWork()) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
      Connection.tune(channel);
    }

    @Override
    public byte[] secret(byte[] hello) throws ProtocolException {
      return accessOf(hello).secret().getBytes(UTF_8);
    }

    @Override
    public void admit(ProvenConnection proven, byte[] hello) throws IOException {
      Handlers handlers = accessOf(hello).handlers();
      loop.release(proven.socket());
      proven.socket().configureBlocking(true);
      Connection connection = new Connection(proven);
      admitted.add(connection);
      workers.start(() -> serve(connection, handlers));
    }

    private Access accessOf(byte[] hello) throws ProtocolException {
      return admission.of(RecordCodec.decode(hello, Connection.Hello.class));
    }
  }
}
