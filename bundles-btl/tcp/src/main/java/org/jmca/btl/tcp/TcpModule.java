package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.Log;
import org.jmca.base.Scope;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.Routes;
import org.jmca.support.net.Acceptor;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.Interfaces;
import org.jmca.support.net.Protocol;
import org.jmca.support.net.Subnet;

/** Listens from the start, and calls a peer when the rank first sends to it. */
final class TcpModule implements BtlModule {
  /**
   * What a module is made with.
   *
   * @param module its {@linkplain Address#module number}
   * @param subnets the addresses that it listens on, with their networks
   */
  record Setup(
      RankView rank,
      Routes routes,
      String host,
      long module,
      List<Subnet> subnets,
      SocketSettings sockets,
      Protocol protocol,
      Duration handshakeTimeout,
      int eagerLimit,
      int maxSendSize,
      Log log) {}

  private final Setup setup;
  private final EventLoop loop;
  private final Buffers buffers;
  private final Poller poller;
  private final LinkTable links;
  private final Address address;

  TcpModule(Setup setup, List<ServerSocketChannel> listeners, Context context) throws IOException {
    this.setup = setup;
    RankView rank = setup.rank();
    Scope scope = context.scope();
    buffers = scope.own(new Buffers(context.guarded()));
    Scope whileRunning = scope.child("btl/tcp's polling");
    loop = scope.own(new EventLoop());
    poller = new Poller(rank.progress(), loop, whileRunning);
    Link.Shared shared =
        new Link.Shared(
            setup.eagerLimit(),
            setup.maxSendSize(),
            buffers,
            TcpComponent.fragmentsSent(context),
            TcpComponent.bytesSent(context));
    links = new LinkTable(setup, loop, poller, shared);
    Acceptor acceptor =
        new Acceptor(
            loop,
            setup.protocol(),
            setup.handshakeTimeout(),
            IncomingCalls.MOST_WAITING,
            new IncomingCalls(links));
    List<InetSocketAddress> places = new ArrayList<>();
    for (ServerSocketChannel listener : listeners) {
      places.add((InetSocketAddress) listener.getLocalAddress());
      acceptor.serve(listener);
    }
    address = new Address(setup.module(), places);
    context.gauge("connections", "Peers that the rank has a connection to.", poller::size);
    context.gauge("buffer_bytes", "Memory in the connections' buffers.", buffers::bytes);
    if (setup.log().isInfoEnabled()) {
      List<String> shown = places.stream().map(Address::show).toList();
      setup.log().info(rank.self() + " listens on " + String.join(", ", shown));
    }
  }

  @Override
  public byte[] address() {
    return address.encode();
  }

  @Override
  public void start() {
    loop.start(this::newThread, this::failRank);
  }

  @Override
  public boolean reaches(Peer peer, byte[] published) {
    return !peer.self();
  }

  @Override
  public BtlEndpoint connect(Peer peer, byte[] published) throws IOException {
    Address theirs = Address.decode(published);
    List<InetSocketAddress> places = Interfaces.likeliestFirst(theirs.places(), setup.subnets());
    Link link = links.link(peer.id(), theirs.module(), peer.host());
    loop.execute(() -> links.call(link, theirs.module(), places));
    return link;
  }

  @Override
  public void release(Peer peer) {
    links.release(peer);
  }

  @Override
  public void stop() {
    poller.stop();
    buffers.revoke();
  }

  private Thread newThread(Runnable task) {
    Thread thread = new Thread(null, task, "jmca-tcp-" + setup.rank().self().id().rank(), 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  private boolean failRank(Throwable failure) {
    setup
        .rank()
        .progress()
        .fail(new MpiError(ErrorClass.INTERN, "btl/tcp failed: " + failure, failure));
    return false;
  }
}
