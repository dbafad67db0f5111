package org.jmca.base;

import org.jspecify.annotations.Nullable;

/**
 * Owns resources and closes them, once, in the reverse of the order in which they joined. Any
 * thread may use it, and it holds no lock while a resource closes.
 */
public final class Scope implements AutoCloseable {
  /** A link of the list of resources, so that a child can leave in constant time. */
  private static final class Entry {
    final AutoCloseable resource;
    @Nullable Entry older;
    @Nullable Entry newer;

    Entry(AutoCloseable resource) {
      this.resource = resource;
    }
  }

  private final String owner;
  private final @Nullable Scope parent;
  private final Entry entryInParent = new Entry(this);
  private @Nullable Entry newest;
  private volatile boolean open = true;

  /** A scope with no parent. Its errors name the owner. */
  public Scope(String owner) {
    this(owner, null);
  }

  private Scope(String owner, @Nullable Scope parent) {
    this.owner = owner;
    this.parent = parent;
  }

  /**
   * Takes the resource and returns it.
   *
   * @throws McaException if this scope has closed; the resource is then closed too
   */
  public <T extends AutoCloseable> T own(T resource) {
    add(new Entry(resource));
    return resource;
  }

  /** Runs the action in its turn when this scope closes. */
  public void onClose(AutoCloseable action) {
    add(new Entry(action));
  }

  /** A scope that closes with this one at the latest, and leaves no trace if it closes earlier. */
  public Scope child(String childOwner) {
    Scope child = new Scope(childOwner, this);
    add(child.entryInParent);
    return child;
  }

  /** Whether the resource has joined this scope and not been closed by it. */
  public synchronized boolean owns(AutoCloseable resource) {
    for (Entry entry = newest; entry != null; entry = entry.older) {
      if (entry.resource == resource) {
        return true;
      }
    }
    return false;
  }

  /** False from the moment that closing begins. */
  public boolean isOpen() {
    return open;
  }

  /**
   * Closes every resource, whatever the others throw.
   *
   * @throws McaException for the first failure, or the first fatal one, with the rest suppressed
   */
  @Override
  public void close() {
    Entry entry;
    synchronized (this) {
      if (!open) {
        return;
      }
      open = false;
      entry = newest;
      newest = null;
    }
    McaException failure = null;
    while (entry != null) {
      try {
        entry.resource.close();
      } catch (Throwable e) {
        failure = combine(failure, e);
      }
      // A child keeps its entry, and must not keep its former siblings through it.
      Entry older = entry.older;
      entry.older = null;
      entry.newer = null;
      entry = older;
    }
    if (parent != null) {
      parent.remove(entryInParent);
    }
    if (failure != null) {
      throw failure;
    }
  }

  private McaException combine(@Nullable McaException earlier, Throwable thrown) {
    McaException later =
        thrown instanceof McaException known
            ? known
            : new McaException("a resource of " + owner + " failed to close: " + thrown, thrown);
    if (earlier == null || earlier == later) {
      return later;
    }
    if (later instanceof FatalException && !(earlier instanceof FatalException)) {
      later.addSuppressed(earlier);
      return later;
    }
    earlier.addSuppressed(later);
    return earlier;
  }

  private void add(Entry entry) {
    synchronized (this) {
      if (open) {
        entry.older = newest;
        if (newest != null) {
          newest.newer = entry;
        }
        newest = entry;
        return;
      }
    }
    McaException late = new McaException(owner + " has closed and can own nothing more");
    try {
      entry.resource.close();
    } catch (Exception e) {
      late.addSuppressed(e);
    }
    throw late;
  }

  private synchronized void remove(Entry entry) {
    if (!open) {
      return;
    }
    if (entry.older != null) {
      entry.older.newer = entry.newer;
    }
    if (entry.newer != null) {
      entry.newer.older = entry.older;
    } else {
      newest = entry.older;
    }
    entry.older = null;
    entry.newer = null;
  }

  @Override
  public String toString() {
    return "scope of " + owner;
  }
}
