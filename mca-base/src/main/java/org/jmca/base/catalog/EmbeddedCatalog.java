package org.jmca.base.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jmca.base.Identity;
import org.jmca.base.McaException;
import org.jmca.base.catalog.ComponentFiles.Found;
import org.jspecify.annotations.Nullable;

/**
 * The components of a rank that is in nobody's container. Those that are {@linkplain
 * LinkedComponents linked} need no Felix, so that boots only for the first bundle that is not: one
 * that is found at the start, or one that is swapped in.
 */
public final class EmbeddedCatalog implements Catalog {

  /**
   * Where to look.
   *
   * @param named whether a user named the places, which must then exist
   * @param framework if not null, files that are known to belong to another are passed over
   */
  public record Search(List<Path> places, boolean named, @Nullable String framework) {
    /** A tool's class path is the installation's, which holds no component. */
    boolean includesClassPath() {
      return !named && framework == null;
    }

    boolean passesOver(@Nullable Identity known) {
      return framework != null && known != null && !known.framework().equals(framework);
    }
  }

  private final List<String> extraPackages;
  private final Path cacheParent;
  private final List<Entry> linked = new CopyOnWriteArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private final List<Watcher> watchers = new ArrayList<>();

  /** The origins of the files that were found, in the order of their preference. */
  private final List<String> order = new ArrayList<>();

  private volatile @Nullable ShadedBundleCatalog bundles;
  private @Nullable ClassPathBundles classPath;
  private boolean closed;

  private EmbeddedCatalog(List<String> extraPackages, Path cacheParent) {
    this.extraPackages = extraPackages;
    this.cacheParent = cacheParent;
  }

  /** Felix keeps its files in a new folder in {@code cacheParent}, until this closes. */
  public static Catalog open(Search search, List<String> extraPackages, Path cacheParent) {
    EmbeddedCatalog catalog = null;
    try {
      catalog = new EmbeddedCatalog(extraPackages, cacheParent);
      catalog.find(search);
      return catalog;
    } catch (IOException | RuntimeException e) {
      McaException failure =
          e instanceof McaException told ? told : EmbeddedFelix.failure(e, cacheParent);
      if (catalog != null) {
        catalog.close();
      }
      throw failure;
    }
  }

  private void find(Search search) throws IOException {
    LinkedComponents known =
        new LinkedComponents(EmbeddedCatalog.class.getClassLoader(), this::addLinked);
    List<Found> files = new ArrayList<>();
    for (Path place : search.places()) {
      if (Files.exists(place)) {
        files.addAll(ComponentFiles.at(place));
      } else if (search.named()) {
        problems.add("mca_base_component_path names " + place + ", which does not exist");
      }
    }
    files.addAll(search.includesClassPath() ? classPath().components() : List.of());
    for (Found file : files) {
      Entry entry = known.entryOf(file);
      if (search.passesOver(entry == null ? Identities.ofFile(file.origin()) : entry.identity())) {
        continue;
      }
      if (entry == null) {
        bundles().installFound(file);
      } else if (!order.contains(file.origin())) {
        linked.add(entry);
      }
      order.add(file.origin());
    }
    for (Found file : search.includesClassPath() ? classPath().nested() : List.<Found>of()) {
      // It takes a copy to install, and would only be hidden.
      String promised = String.valueOf(Identities.ofFile(file.origin()));
      if (entries().stream().noneMatch(entry -> entry.identity().toString().equals(promised))) {
        bundles().installFound(file);
        order.add(file.origin());
      }
    }
  }

  @Override
  public List<Entry> entries() {
    List<Entry> all = new ArrayList<>();
    for (Entry entry : linked) {
      if (!entry.isWithdrawn() && !entry.isHidden()) {
        all.add(entry);
      }
    }
    ShadedBundleCatalog booted = bundles;
    if (booted != null) {
      all.addAll(booted.entries());
      all.sort(Comparator.comparingInt(this::rankOf));
    }
    return all;
  }

  private void addLinked(Entry again) {
    linked.removeIf(Entry::isWithdrawn);
    linked.add(again);
  }

  /**
   * Felix's catalog has put those that were swapped in into their order, and unreadable ones last.
   */
  private int rankOf(Entry entry) {
    if (entry.isPublished()) {
      return -1;
    }
    boolean readable = entry instanceof ShadedBundleEntry || linked.contains(entry);
    return readable && order.contains(entry.origin())
        ? order.indexOf(entry.origin())
        : order.size();
  }

  @Override
  public List<FrameworkEntry> frameworks() {
    List<FrameworkEntry> declared = classPath().frameworks();
    ShadedBundleCatalog booted = bundles;
    declared.addAll(booted == null ? List.of() : booted.frameworks());
    return declared;
  }

  @Override
  public List<String> problems() {
    ShadedBundleCatalog booted = bundles;
    List<String> all = new ArrayList<>(booted == null ? List.of() : booted.problems());
    all.addAll(problems);
    return all;
  }

  /** Felix would answer with system properties, which the rank's sources decide on. */
  @Override
  public @Nullable String property(String key) {
    return null;
  }

  @Override
  public Entry install(String origin, InputStream jar) {
    return bundles().install(origin, jar);
  }

  @Override
  public synchronized void addWatcher(Watcher watcher) {
    watchers.add(watcher);
    if (bundles != null) {
      bundles.addWatcher(watcher);
    }
  }

  @Override
  public synchronized void removeWatcher(Watcher watcher) {
    watchers.remove(watcher);
    if (bundles != null) {
      bundles.removeWatcher(watcher);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    ShadedBundleCatalog booted = bundles;
    if (booted != null) {
      booted.close();
    }
  }

  /** Reading every manifest takes some 10 ms, which a launcher can do without. */
  private synchronized ClassPathBundles classPath() {
    try {
      classPath =
          classPath == null
              ? new ClassPathBundles(EmbeddedCatalog.class.getClassLoader())
              : classPath;
    } catch (IOException e) {
      throw EmbeddedFelix.failure(e, cacheParent);
    }
    return classPath;
  }

  private synchronized ShadedBundleCatalog bundles() {
    ShadedBundleCatalog booted = bundles;
    if (booted == null) {
      if (closed) {
        throw new McaException("the component container has closed");
      }
      booted = EmbeddedFelix.boot(classPath(), extraPackages, cacheParent);
      watchers.forEach(booted::addWatcher);
      bundles = booted;
    }
    return booted;
  }
}
