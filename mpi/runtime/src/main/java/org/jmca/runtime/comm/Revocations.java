package org.jmca.runtime.comm;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jmca.runtime.fault.FaultResponse;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.FragmentHandler;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.osc.OscModule;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Tells every member that a communicator is revoked. Whoever has told a rank is responsible for the
 * rest, and if it dies before it has said that all know, that rank takes over. A notice is a
 * fragment of the communicator's id and a kind. The rank's lock guards all of it.
 */
final class Revocations implements FragmentHandler, Progress.Source {
  /** After those of windows. */
  private static final int TAG = OscModule.LAST_TAG + 2;

  private static final int NOTICE_BYTES = Long.BYTES + 1;

  /** A member that takes longer is paused, and must not hold up the caller. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private enum Kind {
    REVOKED,
    HEARD,
    ALL_KNOW
  }

  private record Notice(PeerRoute route, long id, Kind kind) {}

  /** A revocation that some member may not have heard of. */
  private static final class Spreading {
    final Set<Integer> informants = new HashSet<>();
    final Set<Integer> told = new HashSet<>();
    final Set<Integer> unanswered = new HashSet<>();
    @Nullable Communicator comm;
    boolean isTelling;
  }

  private final Router router;
  private final ProgressEngine progress;
  private final FaultResponse response;
  private final LongConsumer onRevoked;
  private final LongFunction<@Nullable Communicator> live;
  private final Map<Long, Spreading> spreading = new HashMap<>();
  private final List<Notice> unsent = new ArrayList<>();
  private boolean polled;
  private boolean stopped;

  Revocations(
      Router router,
      ProgressEngine progress,
      FaultResponse response,
      LongConsumer onRevoked,
      LongFunction<@Nullable Communicator> live) {
    this.router = router;
    this.progress = progress;
    this.response = response;
    this.onRevoked = onRevoked;
    this.live = live;
    router.handle(TAG, TAG + 1, this);
    if (router.lost().areSurvived()) {
      router.lost().onLoss(_ -> advanceAll());
    }
  }

  /** Returns once the others know, so that the caller may die. */
  void revoke(Communicator comm) {
    progress.checkAlive();
    if (takeIn(comm.id())) {
      Spreading news = new Spreading();
      spreading.put(comm.id(), news);
      advance(comm.id(), news);
      Deadline deadline = Deadline.after(PATIENCE);
      progress.await(() -> news.unanswered.isEmpty() || deadline.hasPassed());
    }
  }

  /** A notice may have come before its communicator was made. */
  void advanceAll() {
    Map.copyOf(spreading).forEach(this::advance);
  }

  /** Every rank is in Finalize, and may close its transports soon. */
  void stop() {
    stopped = true;
    unsent.clear();
  }

  @Override
  public void onFragment(Route from, int tag, ModuleMemory data, long offset, int length) {
    byte[] bytes = new byte[NOTICE_BYTES];
    data.get(offset, bytes, 0, NOTICE_BYTES);
    ByteBuffer fragment = ByteBuffer.wrap(bytes);
    long id = fragment.getLong();
    int peer = from.peer().index();
    Kind kind = Kind.values()[fragment.get()];
    if (kind == Kind.REVOKED && takeIn(id)) {
      spreading.put(id, new Spreading());
    }
    Spreading news = spreading.get(id);
    if (kind == Kind.REVOKED) {
      send(peer, id, Kind.HEARD);
    }
    if (news != null) {
      switch (kind) {
        case REVOKED -> news.informants.add(peer);
        case HEARD -> news.unanswered.remove(peer);
        case ALL_KNOW -> {
          news.unanswered.clear();
          news.isTelling = true;
        }
      }
      advance(id, news);
    }
  }

  @Override
  public int poll() {
    int before = unsent.size();
    unsent.removeIf(Revocations::trySend);
    if (unsent.isEmpty()) {
      polled = false;
      progress.deactivate(this);
    }
    return before - unsent.size();
  }

  private boolean takeIn(long id) {
    boolean isNews = response.revoke(id);
    if (isNews) {
      onRevoked.accept(id);
    }
    return isNews;
  }

  private void advance(long id, Spreading news) {
    Communicator comm = news.comm != null ? news.comm : live.apply(id);
    news.comm = comm;
    news.informants.removeIf(this::isGone);
    if (comm != null && !news.isTelling && news.informants.isEmpty()) {
      news.isTelling = true;
      othersIn(comm).forEach(news.told::add);
      news.unanswered.addAll(news.told);
      news.told.forEach(peer -> send(peer, id, Kind.REVOKED));
    }
    news.unanswered.removeIf(this::isGone);
    if (news.isTelling && news.unanswered.isEmpty()) {
      spreading.remove(id);
      news.told.forEach(peer -> send(peer, id, Kind.ALL_KNOW));
    }
  }

  private IntStream othersIn(Communicator comm) {
    int self = comm.local().peer(comm.rank());
    return IntStream.concat(comm.local().stream(), comm.remote().stream())
        .filter(peer -> peer != self);
  }

  private boolean isGone(int peer) {
    return router.hasRoute(peer) && router.route(peer).isRetired();
  }

  private void send(int peer, long id, Kind kind) {
    if (!stopped) {
      unsent.add(new Notice(router.route(peer), id, kind));
      if (!polled) {
        polled = true;
        progress.activate(this);
      }
    }
  }

  private static boolean trySend(Notice notice) {
    PeerRoute route = notice.route();
    long at = route.claim(TAG, NOTICE_BYTES);
    if (at != Route.FULL) {
      ByteBuffer fragment = ByteBuffer.allocate(NOTICE_BYTES);
      fragment.putLong(notice.id()).put((byte) notice.kind().ordinal());
      route.buffer().put(at, fragment.array(), 0, NOTICE_BYTES);
      route.commit();
    }
    return at != Route.FULL || route.isRetired();
  }
}
