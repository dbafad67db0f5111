package org.jmca.runtime.control;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import org.jmca.base.Scope;

/** The socket of an MPI port: beside the control channel, in its protocol, with its own secret. */
public final class PortServer implements AutoCloseable {
  private final Scope scope = new Scope("a port");
  private final String address;

  public PortServer(String secret, ListenSettings listening, Handlers handlers) throws IOException {
    try {
      ControlServer server = scope.own(new ControlServer(scope.own(new Workers("jmca-port"))));
      List<ServerSocketChannel> listeners = listening.open(scope);
      address = listening.addressOf(listeners);
      server.listen(
          listeners, Connection.PROTOCOL, 0, _ -> new ControlServer.Access(secret, handlers));
      server.start();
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
}
