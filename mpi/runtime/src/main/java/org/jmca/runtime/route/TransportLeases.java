package org.jmca.runtime.route;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jmca.base.Identity;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.spi.Members;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the transports whose remote access is in use, also after a swap. Not under the rank's lock.
 */
public final class TransportLeases {
  /** Other members may still be waiting for its answers to their last accesses. */
  private static final Duration LINGERING = Duration.ofSeconds(2);

  private static final class Tenancy {
    int leases;
    @Nullable Runnable closing;
  }

  private final Peers peers;
  private final Router router;
  private final Map<Selected<BtlModule>, Tenancy> tenancies = new HashMap<>();

  public TransportLeases(Peers peers, Router router) {
    this.peers = peers;
    this.router = router;
  }

  /**
   * Remote access to all members until the scope closes, or null. See {@code
   * OscContext.remoteAccess}.
   *
   * @param onLoss hears of a transport that a container closes before then
   */
  public @Nullable RemoteAccess lease(Members members, Scope scope, Consumer<Identity> onLoss) {
    List<Selected<BtlModule>> transports = router.transports();
    for (Selected<BtlModule> transport : transports) {
      RemoteAccess access = transport.module().remoteAccess();
      if (access != null && suits(transport, transports, members) && hold(transport)) {
        scope.onClose(() -> release(transport));
        Scope tie = scope.own(transport.scope().child("a window's lease"));
        tie.onClose(
            () -> {
              if (scope.isOpen()) {
                onLoss.accept(transport.instance().identity());
              }
            });
        return access;
      }
    }
    return null;
  }

  /** Closes a transport that no route uses any more: now, or soon after its last lease. */
  public void closeOnceUnused(Selected<BtlModule> transport, Runnable closing) {
    synchronized (this) {
      Tenancy tenancy = tenancies.get(transport);
      if (tenancy != null) {
        tenancy.closing = closing;
        return;
      }
    }
    closing.run();
  }

  private boolean suits(
      Selected<BtlModule> transport, List<Selected<BtlModule>> all, Members members) {
    boolean isChoice = false;
    for (int member = 0; member < members.size(); member++) {
      Peer peer = peers.get(members.peer(member));
      if (!peer.self()) {
        Card card = peers.card(peer);
        if (!TransportChoice.reaches(List.of(transport), peer, card)) {
          return false;
        }
        isChoice |= !TransportChoice.reaches(all.subList(0, all.indexOf(transport)), peer, card);
      }
    }
    return isChoice;
  }

  /** False if a swap has just taken it out of use. */
  private synchronized boolean hold(Selected<BtlModule> transport) {
    boolean isInUse = router.transports().contains(transport);
    if (isInUse) {
      tenancies.computeIfAbsent(transport, _ -> new Tenancy()).leases++;
    }
    return isInUse;
  }

  private void release(Selected<BtlModule> transport) {
    Runnable closing = null;
    synchronized (this) {
      Tenancy tenancy = requireNonNull(tenancies.get(transport));
      if (--tenancy.leases == 0) {
        tenancies.remove(transport);
        closing = tenancy.closing;
      }
    }
    if (closing != null) {
      closeSoon(transport, closing);
    }
  }

  private static void closeSoon(Selected<BtlModule> transport, Runnable closing) {
    LibraryGroup.newThread(
            "jmca-lease",
            () -> {
              LockSupport.parkNanos(LINGERING.toNanos());
              try {
                closing.run();
              } catch (McaException closed) {
                if (transport.scope().isOpen()) { // Otherwise the rank has ended meanwhile.
                  throw closed;
                }
              }
            })
        .start();
  }
}
