package org.jmca.base.catalog;

import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The components that a container holds. */
public interface Catalog extends AutoCloseable {
  /** Hears of changes that the container makes by itself. */
  interface Watcher {
    void stopping(Entry entry);

    void started(Entry entry);

    void shuttingDown();
  }

  /** The entries that a rank should find now. Of two with one name, the earlier is preferred. */
  List<Entry> entries();

  /** The frameworks that bundles declare. Of two with one name, the earlier is preferred. */
  List<FrameworkEntry> frameworks();

  /** What was wrong with files that cannot be told to belong to any framework. */
  List<String> problems();

  /** A property of the container. */
  @Nullable String property(String key);

  /** Installs a private copy of a jar, which is not among the entries until it is published. */
  Entry install(String origin, InputStream jar);

  /** Removes entries once no host uses them. A published copy may take their place. */
  default void replace(List<Entry> replaced, @Nullable Entry successor) {
    for (Entry entry : replaced) {
      var _ = entry.withdraw();
    }
  }

  /**
   * Waits until somebody else's container shows what {@link #replace} has begun, unless that still
   * has to drain.
   *
   * @throws org.jmca.base.McaException if the container has refused
   */
  default void awaitReplacements() {}

  void addWatcher(Watcher watcher);

  void removeWatcher(Watcher watcher);

  @Override
  void close();
}
