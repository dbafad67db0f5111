package org.jmca.osc.rdma;

import static java.util.Objects.requireNonNull;

import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jmca.spi.osc.OscModule;
import org.jspecify.annotations.Nullable;

/**
 * A request for a member's lock, which is one word: the number of sharers, that of waiting writers,
 * and a bit for an exclusive holder. Whoever finds it taken asks again after a pause. Used under
 * the rank's lock.
 */
final class RemoteLock extends Request {
  private static final long SHARER = 1;
  private static final long WRITER = 1L << 30;
  private static final long EXCLUSIVE = 1L << 60;
  private static final long WRITERS = EXCLUSIVE - WRITER;

  private final Target target;
  private final boolean patient;
  private final long since = System.nanoTime();
  private boolean isAmongWriters;
  private int tries;

  private RemoteLock(Target target, boolean patient) {
    this.target = target;
    this.patient = patient;
  }

  static Request take(Target target, boolean exclusive, boolean patient) {
    RemoteLock request = new RemoteLock(target, patient);
    if (exclusive) {
      request.takeAlone(0);
    } else {
      request.share();
    }
    return request;
  }

  static void give(Target target, boolean exclusive) {
    target.addAsAccess(ControlBlock.LOCK, exclusive ? -EXCLUSIVE : -SHARER);
  }

  /** {@code expected} is the word with no holder. */
  private void takeAlone(long expected) {
    long taken = expected + EXCLUSIVE - (isAmongWriters ? WRITER : 0);
    target.replace(
        ControlBlock.LOCK,
        expected,
        taken,
        this::failFor,
        former -> afterTryAlone(expected, former));
  }

  private void afterTryAlone(long expected, long former) {
    boolean isFree = (former & ~WRITERS) == 0;
    if (former == expected) {
      complete();
    } else if (isFree && (isAmongWriters || !patient)) {
      takeAlone(former);
    } else if (!patient) {
      completeCancelled();
    } else if (isAmongWriters) {
      target.agenda.retry(tries++, () -> takeAlone(former & WRITERS));
    } else {
      isAmongWriters = true;
      target.add(
          ControlBlock.LOCK,
          WRITER,
          this::failFor,
          before -> target.agenda.retry(tries++, () -> takeAlone((before & WRITERS) + WRITER)));
    }
  }

  private void share() {
    target.add(ControlBlock.LOCK, SHARER, this::failFor, this::afterTryShared);
  }

  private void afterTryShared(long former) {
    boolean standsBack =
        patient && (former & WRITERS) != 0 && System.nanoTime() - since < OscModule.COURTESY_NANOS;
    if ((former & EXCLUSIVE) == 0 && !standsBack) {
      complete();
      return;
    }
    target.add(
        ControlBlock.LOCK,
        -SHARER,
        this::failFor,
        _ -> {
          if (patient) {
            target.agenda.retry(tries++, this::share);
          } else {
            completeCancelled();
          }
        });
  }

  private void failFor(@Nullable MpiError error) {
    fail(requireNonNull(error));
  }
}
