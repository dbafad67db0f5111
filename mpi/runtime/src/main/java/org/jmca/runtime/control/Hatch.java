package org.jmca.runtime.control;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Map;
import org.jmca.base.Scope;

/** A socket beside the control channel, in the same protocol, with a secret of its own. */
public final class Hatch implements AutoCloseable {
  private final Scope scope = new Scope("a port");
  private final String address;

  public Hatch(String secret, Listening listening, Map<String, Handler> handlers)
      throws IOException {
    try {
      Workers workers = scope.own(new Workers("jmca-port"));
      ServerSocketChannel listener = scope.own(listening.open());
      address = listening.addressOf(listener);
      Topics topics = new Topics();
      handlers.forEach(topics::add);
      Handshake handshake = new Handshake(secret);
      scope.own(new Server(listener, 0, link -> handshake.admit(link, 0), topics, workers)).start();
    } catch (IOException failure) {
      scope.close();
      throw failure;
    }
  }

  /** Its port, then its host's addresses if it is for other hosts, with blanks between. */
  public String address() {
    return address;
  }

  @Override
  public void close() {
    scope.close();
  }

  /** A proven connection to a hatch. Closing it from another thread ends a request. */
  public static final class Caller implements AutoCloseable {
    private final Workers workers = new Workers("jmca-port");
    private final Duration limit;
    private final Link link;

    /** The limit holds for connecting, and again for each request. */
    public Caller(String address, boolean sameHost, String secret, Duration limit)
        throws IOException {
      this.limit = limit;
      Server.Admission proof =
          fresh -> {
            try (var _ = workers.limit(fresh, limit)) {
              new Handshake(secret).call(fresh, 0);
            }
          };
      try {
        link = Dialer.dial(Addresses.parse(address, sameHost), Deadline.after(limit), proof);
      } catch (IOException failure) {
        workers.close();
        throw failure;
      }
    }

    /** The answer, or a {@link ControlException} with the refusal. */
    public Message ask(String topic, Message request) throws IOException {
      try (var _ = workers.limit(link, limit)) {
        link.write(Link.request(topic, request));
        return link.readReply(0).orThrow();
      }
    }

    @Override
    public void close() {
      link.close();
      workers.close();
    }
  }
}
