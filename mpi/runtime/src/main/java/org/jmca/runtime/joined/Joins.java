package org.jmca.runtime.joined;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.progress.BlockingTask;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Guests;
import org.jmca.runtime.route.LostPeers;
import org.jmca.runtime.route.PeerContact;
import org.jmca.runtime.route.Peers;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.support.linux.SharedFileServer;

/** Which ranks of other jobs this rank depends on, and what follows when their job dies. */
public final class Joins {
  static final Duration ANSWER_TIME = Duration.ofSeconds(60);

  /** Between a spawner and its spawn, the launcher reports a death, and is given time to. */
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Peers peers;
  private final Guests guests;
  private final ControlChannel control;
  private final ProgressEngine progress;
  private final SharedFileServer files;
  private final Disconnects disconnects;
  private final LostPeers lost;

  /** What ends each watch, by its {@linkplain #subjectOf subject}. Guarded by itself. */
  private final Map<String, Runnable> watches = new HashMap<>();

  private final Set<String> survivingJobs = ConcurrentHashMap.newKeySet();
  private final Set<String> relatives = ConcurrentHashMap.newKeySet();
  private final Map<String, String> deaths = new ConcurrentHashMap<>();

  public Joins(
      Peers peers,
      LostPeers lost,
      ControlChannel control,
      ProgressEngine progress,
      SharedFileServer files,
      Disconnects disconnects) {
    this.lost = lost;
    this.disconnects = disconnects;
    this.files = files;
    this.peers = peers;
    this.guests = peers.guests();
    this.control = control;
    this.progress = progress;
  }

  /** Whether some communicator has a rank of another job. */
  public boolean any() {
    return guests.all().stream().anyMatch(guests::isHeld);
  }

  /** It may ask the launcher, so not under the rank's lock. */
  public PeerContact contactOf(int peer) {
    return peers.contact(peers.get(peer));
  }

  /** This rank's own {@link #contactOf contact}. */
  public PeerContact ownContact() {
    return peers.contact(peers.self());
  }

  /** The index of a peer of any job. */
  public int admit(PeerContact contact) {
    boolean own = contact.id().job().equals(peers.self().id().job());
    if (own) {
      return peers.indexOf(contact.id());
    }
    if (contact.survives()) {
      survivingJobs.add(contact.id().job());
    }
    Peer guest = guests.admit(contact);
    if (guest.sameHost()) {
      files.start();
    }
    return guest.index();
  }

  /** Whether a peer that has admitted this rank is still running. */
  public boolean answers(int peer) {
    return peers.isOfThisJob(peer)
        || BlockingTask.run(
                    progress,
                    "jmca-join",
                    () -> control.ask(peer, JoinedFinalize.STATUS, peers.self().id(), ANSWER_TIME))
                .refusal()
            == null;
  }

  public void hold(Members members) {
    guestsAmong(members).forEach(guest -> guests.hold(guest, 1));
  }

  public void release(Members members) {
    guestsAmong(members).forEach(guest -> guests.hold(guest, -1));
    dismiss(members);
  }

  /** Lets go of those guests that nothing holds, and of the jobs that have no others. */
  public void dismiss(Members members) {
    List<Peer> dismissed = new ArrayList<>();
    for (Peer guest : guestsAmong(members).mapToObj(peers::get).toList()) {
      if (guests.dismiss(guest.index())) {
        dismissed.add(guest);
      }
    }
    if (!dismissed.isEmpty()) {
      dismissed.stream().map(this::subjectOf).distinct().forEach(this::unwatchIfUnneeded);
      disconnects.begin(dismissed);
    }
  }

  /** These were spawned by this job, or spawned it. */
  public void noteRelatives(Members members) {
    guestsAmong(members).forEach(guest -> relatives.add(subjectOf(peers.get(guest))));
  }

  /** Sees that the death of these members is noticed. They must have admitted this rank. */
  public void watch(Members members) {
    for (Peer guest : guestsAmong(members).mapToObj(peers::get).toList()) {
      String subject = subjectOf(guest);
      if (claimWatch(subject)) {
        BlockingTask.run(progress, "jmca-join", () -> startWatch(guest));
      }
      failIfNeeded(subject);
    }
  }

  /**
   * One rank stands for its job, since a launcher ends all when one fails, unless a job survives
   * that.
   */
  private String subjectOf(Peer guest) {
    String job = guest.id().job();
    return lost.areSurvived() || survivingJobs.contains(job) ? job + "/" + guest.id().rank() : job;
  }

  private Peer startWatch(Peer guest) {
    Runnable end =
        lost.areSurvived()
            ? control.watch(guest.index(), ControlChannel.NO_LIMIT, _ -> lost.report(guest.index()))
            : control.watch(guest.index(), ANSWER_TIME, reason -> died(guest, reason));
    synchronized (watches) {
      watches.put(subjectOf(guest), end);
    }
    return guest;
  }

  private boolean claimWatch(String subject) {
    synchronized (watches) {
      return watches.putIfAbsent(subject, () -> {}) == null;
    }
  }

  private void unwatchIfUnneeded(String subject) {
    synchronized (watches) {
      if (watches.containsKey(subject) && !isNeeded(subject)) {
        watches.remove(subject).run();
        deaths.remove(subject);
        relatives.remove(subject);
      }
    }
  }

  private void died(Peer guest, String reason) {
    String job = guest.id().job();
    String subject = subjectOf(guest);
    String rank = subject.equals(job) ? "" : "rank " + guest.id().rank() + " of ";
    deaths.put(
        subject,
        "%sthe connected job %s on %s has ended without Finalize: %s"
            .formatted(rank, job, guest.host(), reason));
    long end = System.nanoTime() + (relatives.contains(subject) ? REPORT_NANOS : 0);
    while (end - System.nanoTime() > 0 && isNeeded(subject)) {
      LockSupport.parkNanos(REPORT_NANOS / 50);
    }
    failIfNeeded(subject);
  }

  private void failIfNeeded(String subject) {
    String death = deaths.get(subject);
    if (death != null && isNeeded(subject)) {
      progress.fail(new MpiError(ErrorClass.PROC_ABORTED, death));
    }
  }

  private boolean isNeeded(String subject) {
    return guests.all().stream()
        .anyMatch(peer -> subjectOf(peer).equals(subject) && guests.isHeld(peer));
  }

  private IntStream guestsAmong(Members members) {
    return guests.isEmpty()
        ? IntStream.empty()
        : members.stream().filter(peer -> !peers.isOfThisJob(peer));
  }
}
