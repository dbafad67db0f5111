package org.jmca.runtime.control;

import java.io.IOException;
import java.time.Duration;
import org.jmca.support.thread.Deadline;

/** A proven connection to a {@link PortServer}. Closing it from another thread ends a request. */
public final class PortClient implements AutoCloseable {
  private final Workers workers = new Workers("jmca-port");
  private final Duration limit;
  private final Connection connection;

  /** The limit holds for connecting, and again for each request. */
  public PortClient(String address, boolean sameHost, String secret, Duration limit)
      throws IOException {
    this.limit = limit;
    Dialer.Introduction introduction =
        fresh -> {
          try (var _ = workers.limit(fresh, limit)) {
            fresh.introduce(Connection.PROTOCOL, new Connection.Hello("", 0), secret, sameHost);
          }
        };
    try {
      connection =
          Dialer.dial(Addresses.parse(address, sameHost), Deadline.after(limit), introduction);
    } catch (IOException failure) {
      workers.close();
      throw failure;
    }
  }

  /** The answer, or a {@link ControlException} with the refusal. */
  public <Q, A> A ask(Topic<Q, A> topic, Q request) throws IOException {
    try (var _ = workers.limit(connection, limit)) {
      connection.request(topic.name(), topic.encode(request));
      return topic.decode(connection.readReply(0)).orThrow();
    }
  }

  @Override
  public void close() {
    connection.close();
    workers.close();
  }
}
