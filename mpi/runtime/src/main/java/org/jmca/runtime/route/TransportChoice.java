package org.jmca.runtime.route;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.Identity;
import org.jmca.base.Log;
import org.jmca.base.NotAvailableException;
import org.jmca.base.Selected;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute.Connection;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlModule;
import org.jmca.support.SharedFile;
import org.jspecify.annotations.Nullable;

/** Chooses the transport to a peer, and connects it. The {@link Router}'s monitor guards it. */
public final class TransportChoice {
  private static final Duration NOTICE_OF_DEATH = Duration.ofMillis(500);

  private final Peers peers;
  private final LostPeers lost;
  private final ProgressEngine progress;
  private final Log log;
  private boolean hasWaitedInVain;

  TransportChoice(Peers peers, LostPeers lost, ProgressEngine progress, Log log) {
    this.peers = peers;
    this.lost = lost;
    this.progress = progress;
    this.log = log;
  }

  /** The transports' addresses, for a {@link Card}. */
  public static Map<String, String> addresses(List<Selected<BtlModule>> modules) {
    Map<String, String> addresses = new LinkedHashMap<>();
    for (Selected<BtlModule> transport : modules) {
      addresses.put(
          Card.protocol(transport.instance().identity()),
          Base64.getEncoder().encodeToString(transport.module().address()));
    }
    return addresses;
  }

  /** Whether one of the modules could reach a peer that has this card. */
  public static boolean reaches(List<Selected<BtlModule>> modules, Peer peer, Card card) {
    return best(modules, peer, card) != null;
  }

  /** Whether a connection is the one that would be chosen now. */
  static boolean isBest(Connection now, List<Selected<BtlModule>> modules, Peer peer, Card card) {
    return now.transport().equals(best(modules, peer, card))
        && now.address().equals(addressOf(now.transport(), card));
  }

  private static @Nullable Selected<BtlModule> best(
      List<Selected<BtlModule>> modules, Peer peer, Card card) {
    for (Selected<BtlModule> transport : modules) {
      byte[] address = card.address(transport.instance().identity());
      if (address != null && transport.module().reaches(peer, address)) {
        return transport;
      }
    }
    return null;
  }

  private static @Nullable String addressOf(Selected<BtlModule> transport, Card card) {
    return card.transports().get(Card.protocol(transport.instance().identity()));
  }

  Connection choose(Peer peer, List<Selected<BtlModule>> modules, Card card) {
    List<String> passedOver = new ArrayList<>();
    String failed = "";
    for (Selected<BtlModule> transport : modules) {
      Identity identity = transport.instance().identity();
      byte[] address = card.address(identity);
      if (address == null) {
        passedOver.add("the peer has no " + Card.protocol(identity));
      } else if (!transport.module().reaches(peer, address)) {
        passedOver.add(identity + " does not reach it");
      } else {
        try {
          return connected(peer, transport, address, passedOver, failed);
        } catch (IOException failure) {
          passedOver.add(identity + " failed: " + failure.getMessage());
          failed = identity + " cannot connect some ranks: " + SharedFile.reason(failure);
          // The peer may just have died. Its report should then come without our warning.
          if ((lost.areSurvived() || failure instanceof NoSuchFileException) && diesSoon(peer)) {
            break;
          }
        } catch (NotAvailableException told) {
          passedOver.add(identity + " failed: " + told.getMessage());
        }
      }
    }
    throw new MpiError(
        lost.areSurvived() && !failed.isEmpty() ? ErrorClass.PROC_ABORTED : ErrorClass.OTHER,
        "no transport reaches %s from %s: %s"
            .formatted(peer, peers.self(), String.join("; ", passedOver)));
  }

  /** Only one wait may be in vain. */
  private boolean diesSoon(Peer peer) {
    boolean dies = lost.await(peer.index(), hasWaitedInVain ? Duration.ZERO : NOTICE_OF_DEATH);
    hasWaitedInVain |= !dies;
    return dies;
  }

  private Connection connected(
      Peer peer,
      Selected<BtlModule> transport,
      byte[] address,
      List<String> passedOver,
      String failure)
      throws IOException {
    Identity identity = transport.instance().identity();
    String reason =
        "exclusivity "
            + transport.priority()
            + (passedOver.isEmpty() ? "" : "; " + String.join("; ", passedOver));
    Connection connection =
        new Connection(
            transport.module().connect(peer, address),
            transport,
            Base64.getEncoder().encodeToString(address),
            reason);
    // The peers of a job that has failed may be gone, which is no news.
    if (!failure.isEmpty() && progress.failure() == null) {
      // It names no rank, so that the job gives it once.
      log.warn(failure + "; using " + identity + " where that happens");
    }
    if (log.isInfoEnabled()) {
      log.info("%s reaches %s over %s (%s)".formatted(peers.self(), peer, identity, reason));
    }
    return connection;
  }
}
