package org.jmca.runtime.route;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.FinalizedExits;
import org.jspecify.annotations.Nullable;

/** The peers that this rank has had to do with, and their cards. Any thread may use it. */
public final class Peers {
  private static final String CARD_KEY = "card";

  private final LauncherConnection launcher;
  private final JobInfo job;
  private final PeerId ownId;
  private final Guests guests;
  private final Function<Peer, Card> guestCards;
  private final Map<Integer, Peer> byIndex = new ConcurrentHashMap<>();
  private final Map<Peer, Card> cards = new ConcurrentHashMap<>();

  /** {@code guestCards} asks a rank of another job for its card. */
  public Peers(LauncherConnection launcher, Function<Peer, Card> guestCards) {
    this.guestCards = guestCards;
    this.guests = new Guests(launcher.job());
    this.launcher = launcher;
    this.job = launcher.job();
    this.ownId = new PeerId(job.id(), job.rank());
  }

  public Peer self() {
    return get(job.rank());
  }

  public Peer get(int index) {
    // Collectives ask for each message, and the method reference would be garbage.
    Peer known = byIndex.get(index);
    return known != null
        ? known
        : byIndex.computeIfAbsent(
            index, _ -> isOfThisJob(index) ? ofThisJob(index) : guests.get(index));
  }

  public boolean isOfThisJob(int index) {
    return index < job.size();
  }

  /** Whether it is a rank of this job whose process has left after Finalize. It asks the disk. */
  public boolean hasLeft(int index) {
    return isOfThisJob(index) && FinalizedExits.hasLeft(job.folder(), index);
  }

  public int indexOf(PeerId id) {
    return (id.job().equals(job.id()) ? ofThisJob(id.rank()) : guests.get(id)).index();
  }

  public Guests guests() {
    return guests;
  }

  /** What a peer must prove that it knows. */
  public String secret(PeerId id) {
    return isOfThisJob(indexOf(id)) ? job.secret() : requireNonNull(guests.secretWith(id.job()));
  }

  /** It may ask the launcher, so not under the rank's lock. */
  public PeerContact contact(Peer peer) {
    return peer.sameJob()
        ? new PeerContact(
            peer.id(), peer.host(), card(peer).control(), guests.ownKey(), card(peer).survives())
        : guests.contact(peer);
  }

  /** Publishes this rank's card, and returns when every rank has. */
  public void exchange(Card own) {
    update(self(), own);
    launcher.put(CARD_KEY, own.encode());
    launcher.fence();
  }

  /** It may ask the launcher, so not under the rank's lock. */
  public Card card(Peer peer) {
    Card card = cards.get(peer);
    if (card == null) {
      Card published = peer.sameJob() ? fetch(peer) : guestCards.apply(peer);
      card = cards.merge(peer, published, (newer, _) -> newer);
    }
    return card;
  }

  /** Replaces the card that a peer published at the start, and returns the last one known. */
  public @Nullable Card update(Peer peer, Card card) {
    return cards.put(peer, card);
  }

  public boolean hasCard(Peer peer) {
    return cards.containsKey(peer);
  }

  /** The next use of a guest asks for its card again. */
  void dropCard(Peer guest) {
    cards.remove(guest);
  }

  void forget(Peer guest) {
    byIndex.remove(guest.index());
  }

  private Card fetch(Peer peer) {
    // From now on, messages about the peer can name its host.
    String host = peer.host();
    byte[] bytes = launcher.get(peer.id().rank(), CARD_KEY);
    try {
      if (bytes == null) {
        throw new IOException("it has published none");
      }
      return Card.decode(bytes);
    } catch (IOException failure) {
      throw new MpiError(
          ErrorClass.OTHER,
          "cannot read the addresses of rank %d on %s: %s"
              .formatted(peer.id().rank(), host, failure.getMessage()),
          failure);
    }
  }

  private Peer ofThisJob(int rank) {
    if (rank < 0 || rank >= job.size()) {
      throw new MpiError(ErrorClass.RANK, "rank " + rank + " is outside a job of " + job.size());
    }
    return new Peer(
        rank, new PeerId(job.id(), rank), ownId, job.isLocal(rank), () -> launcher.hostName(rank));
  }

  /** A peer of this job, or one that has been admitted. */
  public Peer get(PeerId id) {
    return get(indexOf(id));
  }
}
