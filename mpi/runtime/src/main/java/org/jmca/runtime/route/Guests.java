package org.jmca.runtime.route;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.jmca.runtime.control.OtherJobs;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/** The peers of other jobs that this rank has been introduced to. Any thread may use it. */
public final class Guests implements OtherJobs {
  /** How many guests that have left keep their index, so that groups which name them stay right. */
  private static final int MOST_PARTED = 256;

  private static final class Guest {
    final Peer peer;
    final PeerContact contact;
    int holds;

    /** Nothing holds it, and it has not been admitted since. */
    boolean dismissed;

    Guest(Peer peer, PeerContact contact) {
      this.peer = peer;
      this.contact = contact;
    }
  }

  private final JobInfo job;
  private final Map<Integer, Guest> byIndex = new LinkedHashMap<>();
  private final SequencedSet<Guest> parted = new LinkedHashSet<>();
  private final Map<PeerId, Guest> byId = new HashMap<>();
  private final Map<String, String> secrets = new HashMap<>();
  private int admitted;
  private @Nullable String ownKey;

  public Guests(JobInfo job) {
    this.job = job;
  }

  /** Makes a peer of another job known, if it is not yet, and lets its job connect. */
  public Peer admit(PeerContact contact) {
    String known = secretWith(contact.id().job());
    // Outside the monitor, which a thread that holds the rank's lock may need.
    String secret = known != null ? known : JobKeys.shared(job.secret(), contact.jobKey());
    boolean sameHost = contact.host().equals(Hosts.localName());
    synchronized (this) {
      secrets.putIfAbsent(contact.id().job(), secret);
      Guest guest = byId.get(contact.id());
      if (guest == null) {
        PeerId self = new PeerId(job.id(), job.rank());
        int index = job.size() + admitted++;
        guest = new Guest(new Peer(index, contact.id(), self, sameHost, contact::host), contact);
        byIndex.put(index, guest);
        byId.put(contact.id(), guest);
      }
      recall(guest);
      return guest.peer;
    }
  }

  public synchronized List<Peer> all() {
    return byIndex.values().stream().map(guest -> guest.peer).toList();
  }

  public synchronized boolean isEmpty() {
    return byIndex.isEmpty();
  }

  /** Counts the communicators that have this guest, and the calls that are making one. */
  public synchronized void hold(int index, int change) {
    Guest guest = at(index);
    guest.holds += change;
    recall(guest);
  }

  /** Notes that no call is about to hold this guest. False if something holds it. */
  public synchronized boolean dismiss(int index) {
    Guest guest = byIndex.get(index);
    if (guest == null || guest.holds > 0) {
      return false;
    }
    guest.dismissed = true;
    return true;
  }

  /**
   * Notes that nothing else is kept for a guest. Returns the oldest such, if there are too many.
   */
  public synchronized @Nullable Peer markParted(Peer peer) {
    Guest guest = byIndex.get(peer.index());
    if (guest != null && guest.dismissed) {
      parted.add(guest);
    }
    return parted.size() > MOST_PARTED ? parted.removeFirst().peer : null;
  }

  /** Drops a guest, and with the last of a job their secret. False if it has come back. */
  public synchronized boolean forget(Peer peer) {
    Guest guest = byIndex.get(peer.index());
    if (guest == null || !guest.dismissed) {
      return false;
    }
    byIndex.remove(peer.index());
    byId.remove(peer.id());
    parted.remove(guest);
    String itsJob = peer.id().job();
    if (byId.keySet().stream().noneMatch(id -> id.job().equals(itsJob))) {
      secrets.remove(itsJob);
    }
    return true;
  }

  /** Whether the program can still reach this guest. */
  public synchronized boolean isHeld(Peer peer) {
    Guest guest = byIndex.get(peer.index());
    return guest != null && guest.holds > 0;
  }

  @Override
  public synchronized @Nullable String secretWith(String otherJob) {
    return secrets.get(otherJob);
  }

  @Override
  public synchronized Callee callee(int index) {
    Guest guest = at(index);
    return new Callee(guest.peer.id(), guest.contact.control(), guest.peer.sameHost());
  }

  synchronized Peer get(int index) {
    return at(index).peer;
  }

  synchronized Peer get(PeerId id) {
    Guest guest = byId.get(id);
    if (guest == null) {
      throw new MpiError(ErrorClass.RANK, "job " + id.job() + " is not connected to this one");
    }
    return guest.peer;
  }

  synchronized PeerContact contact(Peer peer) {
    return at(peer.index()).contact;
  }

  synchronized String ownKey() {
    if (ownKey == null) {
      ownKey = JobKeys.publicKey(job.secret());
    }
    return ownKey;
  }

  private void recall(Guest guest) {
    guest.dismissed = false;
    parted.remove(guest);
  }

  private Guest at(int index) {
    Guest guest = byIndex.get(index);
    if (guest == null) {
      throw new MpiError(
          ErrorClass.RANK,
          index - job.size() < admitted
              ? "that rank's job has disconnected"
              : "rank " + index + " is outside a job of " + job.size());
    }
    return guest;
  }
}
