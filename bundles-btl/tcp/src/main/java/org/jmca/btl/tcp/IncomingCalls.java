package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import org.jmca.spi.MpiError;
import org.jmca.support.net.Acceptor;
import org.jmca.support.net.ProvenConnection;

/** Decides on the calls that the module accepts. Whoever is no peer is dropped in silence. */
record IncomingCalls(LinkTable links) implements Acceptor.Owner {
  /** Past this many open handshakes the oldest goes. If that was a peer's, it calls again. */
  static final int MOST_WAITING = 256;

  @Override
  public void prepare(SocketChannel channel) throws IOException {
    links.sockets().configure(channel);
  }

  @Override
  public byte[] secret(byte[] words) throws ProtocolException {
    Hello hello = Hello.decode(words);
    if (hello.called() != links.module()) {
      throw new ProtocolException("it wants another rank");
    }
    try {
      return links.rank().secret(hello.id());
    } catch (MpiError _) {
      throw new ProtocolException("it is no rank that this one knows");
    }
  }

  @Override
  public void admit(ProvenConnection connection, byte[] words) throws IOException {
    Tiebreak.asCalled(links.loop(), connection, new Caller(Hello.decode(words)));
  }

  @Override
  public void dropped(String reason) {
    links.log().debug("dropped a caller: " + reason);
  }

  private final class Caller implements Tiebreak.Side {
    private final Hello hello;

    Caller(Hello hello) {
      this.hello = hello;
    }

    @Override
    public boolean chooses() {
      return !hello.sentinel() && links.choosesFor(hello.id());
    }

    @Override
    public boolean takes() {
      return !links.isConnected(link());
    }

    @Override
    public void use(ProvenConnection connection) throws IOException {
      if (hello.sentinel()) {
        links.guard(link(), connection.socket(), null);
      } else {
        links.opened(link(), connection, false);
      }
    }

    @Override
    public void spare() {}

    @Override
    public void failed(String reason) {
      dropped(reason);
    }

    private Link link() {
      return links.link(hello.id(), hello.caller(), hello.host());
    }
  }
}
