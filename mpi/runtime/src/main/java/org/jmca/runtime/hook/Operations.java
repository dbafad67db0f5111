package org.jmca.runtime.hook;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.osc.Window;
import org.jmca.runtime.osc.Windows;
import org.jmca.runtime.request.PmlSlot;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Router;
import org.jmca.spi.hook.Load;
import org.jmca.spi.hook.Need;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.ReceiveRequest;

/** What a rank has under way, beside its waits. It is read under the lock. */
public record Operations(
    PmlSlot pml,
    Router router,
    CollSelector collectives,
    Windows windows,
    BooleanSupplier swapping) {
  /** Whether nothing more will leave this rank unless something reaches it. */
  boolean areAtRest(Pending pending) {
    return !swapping.getAsBoolean()
        && pml.selection() != null
        && router.routes().stream().noneMatch(PeerRoute::isHeldUp)
        && pending.isAtRest()
        && collectives.unfinished().stream().allMatch(each -> each.awaited() != null);
  }

  /** The {@linkplain Need#lockName names} of the windows' locks that it holds. */
  Set<String> locks() {
    Set<String> locks = new HashSet<>();
    for (Window window : windows.live()) {
      for (int peer : window.passive().lockedPeers(false)) {
        locks.add(Need.lockName(window.key(), peer, false));
      }
      for (int peer : window.passive().lockedPeers(true)) {
        locks.add(Need.lockName(window.key(), peer, false));
        locks.add(Need.lockName(window.key(), peer, true));
      }
    }
    return locks;
  }

  Load load(Pending pending) {
    Map<Integer, Load.Flow> flows = new TreeMap<>();
    for (PeerRoute route : router.routes()) {
      if (route.sent() + route.received() > 0) {
        PeerRoute.Connection link = route.connection();
        String transport = link == null ? "" : link.transport().instance().identity().toString();
        flows.put(route.peer().index(), new Load.Flow(route.sent(), route.received(), transport));
      }
    }
    int receiving =
        (int) pending.moving().stream().filter(ReceiveRequest.class::isInstance).count();
    int sending = pending.unmatched().size() + pending.moving().size() - receiving;
    return new Load(
        pending.posted().size(), pending.unexpected().size(), sending, receiving, flows);
  }
}
