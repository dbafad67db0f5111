package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jmca.base.Log;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.PathProbe;
import org.jmca.support.net.Protocol;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the table of links, gives each its connection, and fails the rank when one is lost. It
 * works on the event loop, unless a method says otherwise.
 */
final class LinkTable {
  /**
   * The time between a break and the error. A peer that died is reported by its launcher meanwhile,
   * which knows why, and a peer that left in order has its goodbye read.
   */
  private static final Duration GRACE = Duration.ofSeconds(1);

  /** The JDK caches the methods that it generates for a record, which would pin this bundle. */
  private record Key(PeerId peer, long module) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that && peer.equals(that.peer) && module == that.module;
    }

    @Override
    public int hashCode() {
      return 31 * peer.hashCode() + Long.hashCode(module);
    }
  }

  private final TcpModule.Setup setup;
  private final RankView rank;
  private final EventLoop loop;
  private final Poller poller;
  private final Link.Shared shared;
  private final Map<Key, Link> links = new ConcurrentHashMap<>();
  private final Set<Link> called = new HashSet<>();
  private final Set<Link> connected = new HashSet<>();
  private final Sentinels sentinels;

  LinkTable(TcpModule.Setup setup, EventLoop loop, Poller poller, Link.Shared shared) {
    this.setup = setup;
    this.rank = setup.rank();
    this.loop = loop;
    this.poller = poller;
    this.shared = shared;
    this.sentinels = new Sentinels(loop, this::pathDied);
  }

  RankView rank() {
    return rank;
  }

  EventLoop loop() {
    return loop;
  }

  SocketSettings sockets() {
    return setup.sockets();
  }

  Protocol protocol() {
    return setup.protocol();
  }

  Duration patience() {
    return setup.handshakeTimeout();
  }

  long module() {
    return setup.module();
  }

  Log log() {
    return setup.log();
  }

  /** From any thread. */
  Link link(PeerId peer, long module, String host) {
    return links.computeIfAbsent(
        new Key(peer, module),
        _ -> new Link(shared, setup.routes().route(peer), host, this::broke));
  }

  boolean isConnected(Link link) {
    return connected.contains(link);
  }

  /** Whether this rank, and not the peer, chooses among the connections between them. */
  boolean choosesFor(PeerId peer) {
    PeerId own = rank.self().id();
    int order = own.job().compareTo(peer.job());
    return order == 0 ? own.rank() < peer.rank() : order < 0;
  }

  void call(Link link, long module, List<InetSocketAddress> places) {
    if (!link.isReleased() && called.add(link)) {
      Hello hello =
          new Hello(!link.peer().sameHost(), rank.self().id(), module(), module, setup.host());
      new Connector(this, link, hello, places).proceed();
    }
  }

  /** Takes a sentinel, with the probe of this end if that has called. */
  void guard(Link link, SocketChannel channel, @Nullable PathProbe probe) throws IOException {
    sockets().keepAlive().applyTo(channel);
    sentinels.add(link, channel, probe);
    if (link.isReleased()) {
      sentinels.closeAll(link);
    }
  }

  /** Takes the connection for a link's traffic. */
  void opened(Link link, ProvenConnection connection, boolean byOwnCall) throws IOException {
    SocketChannel channel = connection.socket();
    if (link.isReleased()) {
      Sockets.close(channel);
      return;
    }
    if (!link.peer().sameHost()) {
      sockets().keepAlive().applyTo(channel);
    }
    if (!byOwnCall) {
      sentinels.closeOwn(link);
    }
    InetSocketAddress place = (InetSocketAddress) channel.getRemoteAddress();
    Progress progress = rank.progress();
    progress.lock();
    try {
      if (link.isReleased()) {
        Sockets.close(channel);
        return;
      }
      poller.add(link, connection);
    } finally {
      progress.unlock();
    }
    connected.add(link);
    progress.wake();
    if (log().isInfoEnabled()) {
      String at = Address.show(place) + (connection.isEncrypted() ? ", encrypted" : "");
      log().info("%s is connected to %s at %s".formatted(rank.self(), link, at));
    }
  }

  /** On any thread, under the lock. */
  void release(Peer peer) {
    for (Iterator<Link> each = links.values().iterator(); each.hasNext(); ) {
      Link link = each.next();
      if (link.peer().index() == peer.index()) {
        each.remove();
        poller.hangUp(link);
        link.release();
        loop.execute(() -> forget(link));
      }
    }
  }

  private void forget(Link link) {
    called.remove(link);
    connected.remove(link);
    sentinels.closeAll(link);
  }

  /** {@code deadPath} says that some place did not even refuse, as a live host would. */
  void unreachable(Link link, boolean deadPath, String failures) {
    String reason = "it cannot be reached at " + failures;
    // The peer's own call may yet come through.
    afterGrace(
        () -> {
          if (!isConnected(link)) {
            if (deadPath) {
              link.insist();
            }
            failUnlessHarmless(link, reason);
            link.end(reason);
          }
        });
  }

  /** The peer's host has fallen silent, which counts even if nothing was sent. */
  void pathDied(Link link, String reason) {
    locked(link::insist);
    lost(link, reason);
  }

  /** Under the lock. */
  private void broke(Link link, String reason) {
    // A call that crossed a parting leaves a link which must not serve when the two meet again.
    if (!link.peer().sameJob() && link.freeIfUnused()) {
      links.values().remove(link);
      loop.execute(() -> forget(link));
    }
    lost(link, reason);
  }

  /** From any thread. */
  private void lost(Link link, String reason) {
    loop.execute(() -> afterGrace(() -> failUnlessHarmless(link, reason)));
  }

  private void failUnlessHarmless(Link link, String reason) {
    if (!link.brokeHarmlessly() && rank.dependsOn(link.peer())) {
      String detail =
          "%s on %s has no TCP connection to %s: %s"
              .formatted(rank.self(), setup.host(), link, reason);
      rank.cannotReach(link.peer(), new MpiError(ErrorClass.PROC_ABORTED, detail));
    }
  }

  private void afterGrace(Runnable action) {
    loop.after(GRACE, () -> locked(action));
  }

  private void locked(Runnable action) {
    rank.progress().lock();
    try {
      if (!poller.isStopped()) {
        action.run();
      }
    } finally {
      rank.progress().unlock();
    }
  }
}
