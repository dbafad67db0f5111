package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.PathProbe;
import org.jmca.support.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * Notices the death of a peer's host, on the event loop. The kernel probes only a connection with
 * nothing in flight, so a link between hosts has a second one, on which nothing is sent after the
 * handshake. It is made first, and the caller has its last word. Thus the called end is guarded
 * before it takes any traffic, and the caller's {@link PathProbe} covers the rest.
 */
final class Sentinels {
  /** Only the end that has called has a probe. */
  private record Sentinel(SocketChannel channel, @Nullable PathProbe probe) {
    void close() {
      Sockets.close(channel);
      if (probe != null) {
        probe.cancel();
      }
    }
  }

  private final EventLoop loop;
  private final BiConsumer<Link, String> onDeadPath;
  private final Map<Link, List<Sentinel>> byLink = new HashMap<>();

  Sentinels(EventLoop loop, BiConsumer<Link, String> onDeadPath) {
    this.loop = loop;
    this.onDeadPath = onDeadPath;
  }

  void add(Link link, SocketChannel channel, @Nullable PathProbe probe) throws IOException {
    Sentinel sentinel = new Sentinel(channel, probe);
    loop.watch(channel, SelectionKey.OP_READ, () -> stirred(link, sentinel));
    byLink.computeIfAbsent(link, _ -> new ArrayList<>()).add(sentinel);
    if (probe != null) {
      probe.endWhenAnswered();
    }
  }

  /** For a link that the peer's call has given its connection, and so a sentinel too. */
  void closeOwn(Link link) {
    close(link, sentinel -> sentinel.probe() != null);
  }

  void closeAll(Link link) {
    close(link, _ -> true);
  }

  private void close(Link link, Predicate<Sentinel> which) {
    List<Sentinel> all = byLink.getOrDefault(link, List.of());
    for (Iterator<Sentinel> each = all.iterator(); each.hasNext(); ) {
      Sentinel sentinel = each.next();
      if (which.test(sentinel)) {
        sentinel.close();
        each.remove();
      }
    }
    if (all.isEmpty()) {
      byLink.remove(link);
    }
  }

  private void stirred(Link link, Sentinel sentinel) {
    try {
      if (sentinel.channel().read(ByteBuffer.allocate(1)) == 0) {
        return;
      }
    } catch (SocketException reset) {
      // The host lives, and the link's own connection tells what has become of the peer.
    } catch (IOException failure) {
      onDeadPath.accept(link, String.valueOf(failure.getMessage()));
    }
    close(link, other -> other.channel() == sentinel.channel());
  }
}
