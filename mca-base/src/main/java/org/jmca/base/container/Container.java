package org.jmca.base.container;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jmca.base.Candidate;
import org.jmca.base.Framework;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.ParamInfo;
import org.jmca.base.Scope;
import org.jmca.base.catalog.Catalog;
import org.jmca.base.catalog.ClassCatalog;
import org.jmca.base.catalog.EmbeddedCatalog;
import org.jmca.base.catalog.Entry;
import org.jmca.base.catalog.FrameworkEntry;
import org.jmca.base.lifecycle.OpenMca;
import org.jmca.base.param.Assignment;
import org.jmca.base.param.Assignments;
import org.jmca.base.param.BaseParams;
import org.jspecify.annotations.Nullable;

/** Holds components, for any number of ranks. The ranks share their classes and nothing else. */
public sealed class Container implements AutoCloseable permits ForeignContainer {
  private final Scope scope = new Scope("the container");
  private final Catalog catalog;

  Container(Catalog catalog) {
    this.catalog = scope.own(catalog);
  }

  /**
   * Holds the bundles of {@code mca_base_component_path}. The system bundle of its Felix exports
   * what the manifests on the class path do, of bundles that are ours or import the MCA.
   *
   * @param cacheParent where it makes a private folder, which is removed on close
   */
  public static Container embedded(ParamSources sources, Path cacheParent) {
    return embedded(sources, cacheParent, null);
  }

  /**
   * The same for a tool that needs one framework, and so need not boot Felix for another's bundle.
   * The installation's own components come last whatever the path says, as that is for the job.
   */
  public static Container embedded(
      ParamSources sources, Path cacheParent, @Nullable Framework<?> only) {
    Assignments set = sources.resolve(_ -> null);
    List<Path> places = new ArrayList<>();
    for (String place : set.valueOf(BaseParams.COMPONENT_PATH).split(File.pathSeparator, -1)) {
      if (!place.isBlank()) {
        places.add(Path.of(BaseParams.COMPONENT_PATH.parse(place)));
      }
    }
    boolean named = !places.isEmpty();
    Path installation = sources.installation();
    if (!named) {
      places.addAll(sources.componentFolders());
    } else if (only != null && installation != null) {
      places.add(installation.resolve("components"));
    }
    var search = new EmbeddedCatalog.Search(places, named, only == null ? null : only.name());
    return new Container(
        EmbeddedCatalog.open(search, set.valueOf(BaseParams.SYSTEM_PACKAGES), cacheParent));
  }

  /** Uses these classes, with no OSGi: for components that are linked in, and for their tests. */
  public static Container ofClasses(Class<?>... components) {
    return new Container(new ClassCatalog(List.of(components)));
  }

  /** A rank with no framework open. It gives each warning once. */
  public Mca newMca(ParamSources sources) {
    return newMca(sources, (_, give) -> give.run());
  }

  /**
   * A rank that leaves a warning out if another rank of its job has given it.
   *
   * @param onceInJob runs the action that comes with a text, unless that text has come before
   */
  public Mca newMca(ParamSources sources, BiConsumer<String, Runnable> onceInJob) {
    Scope rankScope = scope.child("the rank");
    try {
      return new OpenMca(catalog, sources.resolve(catalog::property), onceInJob, rankScope);
    } catch (RuntimeException e) {
      rankScope.close();
      throw e;
    }
  }

  /** The frameworks that bundles declare, by name. One that cannot be loaded is a warning. */
  public List<Framework<?>> frameworks(Log log) {
    Map<String, Framework<?>> byName = new TreeMap<>();
    for (FrameworkEntry entry : catalog.frameworks()) {
      try {
        byName.computeIfAbsent(entry.name(), _ -> entry.load());
      } catch (McaException unloadable) {
        log.warn(String.valueOf(unloadable.getMessage()));
      }
    }
    return List.copyOf(byName.values());
  }

  /** The components that a rank would find now, of all frameworks. */
  public List<Candidate> candidates() {
    return List.copyOf(catalog.entries());
  }

  /**
   * Installs and resolves a private copy of a component's jar, even beside an equal version. No
   * rank finds it by itself until one has prepared and committed it.
   *
   * @throws McaException with the reason, having installed nothing
   */
  public Candidate install(Path jar) {
    try (InputStream content = Files.newInputStream(jar)) {
      return install(jar.toString(), content);
    } catch (IOException e) {
      throw new McaException(jar + " is not a readable bundle: " + e);
    }
  }

  /** As {@link #install(Path)}, for a jar that was read elsewhere from the file {@code origin}. */
  public Candidate install(String origin, InputStream jar) {
    return catalog.install(origin, jar);
  }

  /**
   * Installs the version that the candidate replaced, as {@link #install(Path)} would.
   *
   * @throws McaException if it has replaced none
   */
  public Candidate reinstallPredecessor(Candidate candidate) {
    Entry predecessor = entryOf(candidate).reinstallPredecessor();
    if (predecessor == null) {
      throw new McaException(
          "there is no earlier version of " + candidate.identity() + " to go back to");
    }
    return predecessor;
  }

  /** Keeps the predecessor's code, for {@link #reinstallPredecessor} of an installed copy. */
  public void keepPredecessor(Candidate copy, Candidate predecessor) {
    entryOf(copy).succeed(entryOf(predecessor));
  }

  /**
   * Removes candidates once no rank uses them, and lets ranks find an installed copy in their
   * place.
   *
   * @param replaced the one that ran comes first
   */
  public void replace(List<Candidate> replaced, @Nullable Candidate copy) {
    Entry successor = copy == null ? null : entryOf(copy);
    if (successor != null) {
      successor.publish();
    }
    catalog.replace(replaced.stream().map(Container::entryOf).toList(), successor);
  }

  /**
   * See {@link Catalog#awaitReplacements}. A host calls it outside its changes, as it makes more.
   */
  public void awaitReplacements() {
    catalog.awaitReplacements();
  }

  /** The value that these sources give a parameter, or else its default. */
  public String valueOf(ParamInfo param, ParamSources sources) {
    List<String> names = Stream.concat(Stream.of(param.name()), param.synonyms().stream()).toList();
    Assignment set = sources.resolve(catalog::property).strongest(names);
    return set == null ? param.defaultValue() : set.value();
  }

  /**
   * Hides the candidate at once, and uninstalls its bundle, on another thread, when no rank has an
   * instance of it any more. The result completes then.
   */
  public CompletableFuture<Void> uninstall(Candidate candidate) {
    return entryOf(candidate).withdraw();
  }

  private static Entry entryOf(Candidate candidate) {
    if (!(candidate instanceof Entry entry)) {
      throw new McaException(candidate + " is not of this container");
    }
    return entry;
  }

  /** Closes the ranks that are still open, newest first, and then an embedded Felix. */
  @Override
  public void close() {
    scope.close();
  }
}
