package org.jmca.pml.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jmca.spi.PartingListener;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.Routes;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState.Memo;
import org.jmca.spi.pml.Transfer;

/** One {@link Outbox} for each peer. It is polled while any of them holds something. */
final class Outboxes implements Progress.Source, PartingListener {
  private static final String IN_STEP = "check/in step with";

  private final PmlModule inner;
  private final RankView rank;
  private final Routes routes;
  private final Map<Integer, Outbox> byPeer = new HashMap<>();
  private final Set<Outbox> busy = new LinkedHashSet<>();

  Outboxes(PmlModule inner, RankView rank, Routes routes) {
    this.inner = inner;
    this.rank = rank;
    this.routes = routes;
  }

  /** Adds to a peer's box, and sends what can be sent. */
  void post(int peer, Consumer<Outbox> addition) {
    Outbox box = byPeer.computeIfAbsent(peer, _ -> new Outbox(inner, routes.route(peer), false));
    addition.accept(box);
    box.flush();
    if (!box.isEmpty() && busy.add(box) && busy.size() == 1) {
      rank.progress().activate(this);
    }
  }

  @Override
  public int poll() {
    int passed = 0;
    for (Outbox box : List.copyOf(busy)) {
      passed += box.flush();
    }
    busy.removeIf(Outbox::isEmpty);
    if (busy.isEmpty()) {
      rank.progress().deactivate(this);
    }
    return passed;
  }

  @Override
  public void forgotten(int peer) {
    byPeer.remove(peer);
  }

  /** Passes on what waits for a peer that has died. */
  void abandon(int peer) {
    Outbox box = byPeer.remove(peer);
    if (box != null) {
      box.abandon();
    }
  }

  /** Adds the sends that wait here. */
  Pending addedTo(Pending within) {
    List<Transfer> moving = new ArrayList<>(within.moving());
    busy.forEach(box -> moving.addAll(box.held()));
    return new Pending(
        within.posted(), within.unexpected(), within.unmatched(), moving, within.owed());
  }

  void handOver(List<Memo> memos) {
    Map.copyOf(byPeer)
        .forEach(
            (peer, box) -> {
              if (box.isInStep()) {
                memos.add(new Memo(IN_STEP, List.of(peer)));
              }
              box.abandon();
            });
    busy.clear();
    rank.progress().deactivate(this);
  }

  void takeOver(Memo memo) {
    if (memo.topic().equals(IN_STEP)) {
      int peer = (Integer) memo.values().getFirst();
      byPeer.put(peer, new Outbox(inner, routes.route(peer), true));
    }
  }
}
