package org.jmca.runtime.request;

import java.util.function.Consumer;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.ProgramObserver;
import org.jspecify.annotations.Nullable;

/** Passes what the facades say to the pml wrappers that observe the program, if there are any. */
public final class ProgramObservers implements ProgramObserver {
  private static final ProgramObserver[] NONE = {};

  private final Progress progress;
  private ProgramObserver[] observers = NONE;
  // Stays set in the middle of a swap, so that a caller waits for the lock and loses no event.
  private volatile boolean wanted;

  ProgramObservers(Progress progress) {
    this.progress = progress;
  }

  /** Under the lock. Null while the rank has no pml. */
  void follow(@Nullable Selection<PmlModule> layers) {
    observers = NONE;
    if (layers != null) {
      observers =
          layers.modules().stream()
              .map(Selected::module)
              .filter(ProgramObserver.class::isInstance)
              .map(ProgramObserver.class::cast)
              .toArray(ProgramObserver[]::new);
      wanted = observers.length > 0;
    }
  }

  /** Whether any wrapper observes the program. */
  public boolean isWanted() {
    return wanted;
  }

  @Override
  public void began(Request request) {
    if (wanted) {
      tell(observer -> observer.began(request));
    }
  }

  @Override
  public void ended(Request request, boolean seenComplete) {
    if (wanted) {
      tell(observer -> observer.ended(request, seenComplete));
    }
  }

  @Override
  public void made(Object handle, String kind) {
    if (wanted) {
      tell(observer -> observer.made(handle, kind));
    }
  }

  @Override
  public void freed(Object handle) {
    if (wanted) {
      tell(observer -> observer.freed(handle));
    }
  }

  @Override
  public void finalizing() {
    if (wanted) {
      tell(ProgramObserver::finalizing);
    }
  }

  @Override
  public void finalized() {
    if (wanted) {
      tell(ProgramObserver::finalized);
    }
  }

  private void tell(Consumer<ProgramObserver> event) {
    progress.lock();
    try {
      for (ProgramObserver observer : observers) {
        event.accept(observer);
      }
    } finally {
      progress.unlock();
    }
  }
}
