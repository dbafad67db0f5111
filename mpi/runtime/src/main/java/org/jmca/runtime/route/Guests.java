package org.jmca.runtime.route;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.runtime.control.OtherJobs;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.Hosts;
import org.jspecify.annotations.Nullable;

/** The peers of other jobs that this rank has been introduced to. Any thread may use it. */
public final class Guests implements OtherJobs {
  private static final class Guest {
    final Peer peer;
    final Contact contact;
    int holds;

    Guest(Peer peer, Contact contact) {
      this.peer = peer;
      this.contact = contact;
    }
  }

  private final JobInfo job;
  private final List<Guest> inOrder = new ArrayList<>();
  private final Map<PeerId, Guest> byId = new HashMap<>();
  private final Map<String, String> secrets = new HashMap<>();
  private @Nullable String ownKey;

  public Guests(JobInfo job) {
    this.job = job;
  }

  /** Makes a peer of another job known, if it is not yet, and lets its job connect. */
  public Peer admit(Contact contact) {
    String known = secretWith(contact.id().job());
    // Outside the monitor, which a thread that holds the rank's lock may need.
    String secret = known != null ? known : JobKeys.shared(job.secret(), contact.jobKey());
    boolean sameHost = contact.host().equals(Hosts.localName());
    synchronized (this) {
      secrets.putIfAbsent(contact.id().job(), secret);
      Guest guest = byId.get(contact.id());
      if (guest == null) {
        PeerId self = new PeerId(job.id(), job.rank());
        int index = job.size() + inOrder.size();
        guest = new Guest(new Peer(index, contact.id(), self, sameHost, contact::host), contact);
        inOrder.add(guest);
        byId.put(contact.id(), guest);
      }
      return guest.peer;
    }
  }

  public synchronized List<Peer> all() {
    return inOrder.stream().map(guest -> guest.peer).toList();
  }

  public synchronized boolean isEmpty() {
    return inOrder.isEmpty();
  }

  /** Counts the communicators that have this guest, and the calls that are making one. */
  public synchronized void hold(int index, int change) {
    at(index).holds += change;
  }

  /** Whether the program can still reach this guest. */
  public synchronized boolean isHeld(Peer peer) {
    return at(peer.index()).holds > 0;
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

  synchronized Contact contact(Peer peer) {
    return at(peer.index()).contact;
  }

  synchronized String ownKey() {
    if (ownKey == null) {
      ownKey = JobKeys.publicKey(job.secret());
    }
    return ownKey;
  }

  private Guest at(int index) {
    if (index - job.size() >= inOrder.size()) {
      throw new MpiError(ErrorClass.RANK, "rank " + index + " is outside a job of " + job.size());
    }
    return inOrder.get(index - job.size());
  }
}
