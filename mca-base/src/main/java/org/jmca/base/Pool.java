package org.jmca.base;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A free list, for callers that share a lock. Once warm it allocates nothing.
 *
 * <p>Under {@code mca_base_guard} a released item is poisoned and never handed out again, so a
 * stale reference stays recognizable. Use after release, a second release, and a leak at close are
 * then each a {@link FatalException} that names the owner.
 */
public final class Pool<T> implements AutoCloseable {
  private final String name;
  private final Supplier<T> factory;
  private final Consumer<? super T> poison;
  private final ArrayList<T> free = new ArrayList<>();
  private final @Nullable Set<T> taken;
  private int mostFree = Integer.MAX_VALUE;
  private boolean closed;

  /** Components use {@link Context#pool} instead. The name includes the owner's. */
  public Pool(String name, boolean guarded, Supplier<T> factory, Consumer<? super T> poison) {
    this.name = name;
    this.factory = factory;
    this.poison = poison;
    this.taken = guarded ? Collections.newSetFromMap(new IdentityHashMap<>()) : null;
  }

  /** Leaves released items beyond so many to the garbage collector. */
  public void keepAtMost(int items) {
    mostFree = items;
  }

  /** An item as it was released, or a new one. */
  public T take() {
    return free.isEmpty() ? create() : free.removeLast();
  }

  private T create() {
    if (closed) {
      throw fault("was used after it had closed");
    }
    T item = factory.get();
    if (taken != null) {
      taken.add(item);
    }
    return item;
  }

  /** Gives an item back. */
  public void release(T item) {
    if (taken == null) {
      if (!closed && free.size() < mostFree) {
        free.add(item);
      }
    } else if (taken.remove(item)) {
      poison.accept(item);
    } else {
      throw fault(closed ? "was used after it had closed" : "had an item released twice");
    }
  }

  /** Under the guard, fails if the item has been released. Otherwise it costs one comparison. */
  public void checkLive(T item) {
    if (taken != null && !taken.contains(item)) {
      throw fault("had an item used after its release");
    }
  }

  @Override
  public void close() {
    closed = true;
    free.clear();
    if (taken != null && !taken.isEmpty()) {
      int leaked = taken.size();
      taken.clear();
      throw fault("leaked " + leaked + (leaked == 1 ? " item" : " items"));
    }
  }

  private FatalException fault(String what) {
    return new FatalException(
        (taken == null ? "" : "mca_base_guard: ") + "pool " + name + " " + what);
  }
}
