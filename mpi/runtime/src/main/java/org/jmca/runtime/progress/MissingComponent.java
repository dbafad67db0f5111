package org.jmca.runtime.progress;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;

/**
 * A component that a container has taken away. What needs it waits for a successor.
 *
 * @param reason who stopped which bundle
 */
public record MissingComponent(String reason, Duration patience) {
  /** The error for something that has waited in vain. */
  public MpiError overdue(String waiter) {
    return new MpiError(
        ErrorClass.OTHER,
        "%s has waited %d s (mpi_successor_timeout) for a successor, since %s"
            .formatted(waiter, patience.toSeconds(), reason));
  }

  /** Under the lock: fails the rank once something has waited too long, until deactivated. */
  public Progress.Source watch(Progress progress, String waiter, BooleanSupplier isWaiting) {
    Progress.Source watchdog =
        new Progress.Source() {
          private long since = System.nanoTime();

          @Override
          public int poll() {
            long now = System.nanoTime();
            if (!isWaiting.getAsBoolean()) {
              since = now;
            } else if (now - since > patience.toNanos()) {
              throw overdue(waiter);
            }
            return 0;
          }
        };
    progress.activate(watchdog);
    return watchdog;
  }
}
