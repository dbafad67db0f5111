package org.jmca.base.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jmca.base.Component;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.base.Selection;
import org.jmca.base.container.Change;
import org.jmca.base.container.ComponentTable;
import org.jmca.base.container.Container;
import org.jmca.base.container.FrameworkLookup;
import org.jmca.base.container.ParamSources;

/**
 * Hosts frameworks: finds their components, selects among them, and swaps them while they are in
 * use. Any thread may use it. A change returns what it has done, or throws an {@link McaException}
 * with the reason and has changed nothing.
 */
public final class McaHost implements AutoCloseable {
  private final Scope scope;
  private final Container container;
  private final Mca mca;
  private final Log log;
  private final FrameworkLookup lookup;
  private final HostChanges changes;
  private volatile Runnable onSelect = () -> {};

  /** The container joins the scope, and the scope closes with this. */
  McaHost(Scope scope, Container container, ParamSources sources) {
    this.scope = scope;
    this.container = scope.own(container);
    try {
      mca = container.newMca(sources);
    } catch (RuntimeException failure) {
      try (scope) {
        throw failure;
      }
    }
    log = mca.context("mca").log();
    lookup =
        new FrameworkLookup(
            container,
            mca,
            this::openFrameworks,
            this::frameworks,
            new Scope("the host's frameworks"));
    changes = new HostChanges(() -> new Change(container, mca, lookup), log);
    scope.onClose(changes::closeSelections);
    mca.listen(scope, changes);
  }

  /**
   * Hosts the component bundles on the class path and in {@code ~/.jmca/components}, or else those
   * of {@code mca_base_component_path}, in an embedded Felix.
   */
  public static McaHost onClassPath() {
    return onClassPath(Map.of());
  }

  /** The same, with parameters that are as strong as a command line's. */
  public static McaHost onClassPath(Map<String, String> params) {
    ParamSources sources = ParamSources.ofProcess();
    for (Map.Entry<String, String> param : params.entrySet()) {
      sources = sources.with(param.getKey(), param.getValue());
    }
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    return new McaHost(new Scope("the host"), Container.embedded(sources, temporary), sources);
  }

  /** Hosts these component classes, with no OSGi and every parameter at its default, for tests. */
  public static McaHost ofClasses(Class<?>... components) {
    return new McaHost(new Scope("the host"), Container.ofClasses(components), ParamSources.none());
  }

  /** Its parameters and counters, and selections that keep their modules whatever changes. */
  public Mca mca() {
    return mca;
  }

  /** Every framework that a bundle {@linkplain org.jmca.base.McaFramework declares}, by name. */
  public List<Framework<?>> frameworks() {
    return container.frameworks(log);
  }

  /**
   * Opens the framework, and selects its best module now and after each change.
   *
   * @param subject what the module is for, in messages
   * @throws McaException listing each component with its reason, if none offers a module
   */
  public <C extends Component, M> LiveSelection<M> select(
      Framework<C> framework, String subject, Query<C, M> query) {
    Components<C> components = lookup.open(framework);
    onSelect.run();
    return changes.select(components, subject, query);
  }

  /** Adds a component, in place of any that has its name. */
  public String install(Path jar) {
    return replace(change -> change.prepareJar(jar.toString(), read(jar), false));
  }

  /** Replaces a component, also with the same version. One that is stopped stays so. */
  public String update(Path jar) {
    return replace(change -> change.prepareJar(jar.toString(), read(jar), true));
  }

  /**
   * Goes back to the version before a component's last update. It is named {@code FRAMEWORK/NAME}.
   */
  public String rollback(String component) {
    return replace(change -> change.prepareRollback(component));
  }

  /** Stops a component and removes it. */
  public String uninstall(String component) {
    return replace(change -> change.prepareUninstall(component));
  }

  /** Takes a component out of use. It is named {@code FRAMEWORK/NAME}. */
  public String stop(String component) {
    return changes.apply(change -> change.prepareStop(component));
  }

  /** Opens a component that was stopped or left out. */
  public String start(String component) {
    return changes.apply(change -> change.prepareStart(component));
  }

  /** Writes a settable parameter. The live selections of its framework get new modules. */
  public String set(String name, String value) {
    return changes.apply(change -> change.prepareSet(name, value));
  }

  /** Each component of the open frameworks with its state, and each selection with its reasons. */
  public String list() {
    StringBuilder text = new StringBuilder();
    for (Components<?> framework : mca.frameworks()) {
      text.append(ComponentTable.of(framework.instances(), "open"));
      for (Selection<?> selection : framework.selections()) {
        text.append("For ")
            .append(selection.subject())
            .append(':')
            .append(selection.explain())
            .append('\n');
      }
    }
    return text.toString();
  }

  /** Closes the modules, then the components, and each framework before those it depends on. */
  @Override
  public void close() {
    scope.close();
  }

  List<Framework<?>> openFrameworks() {
    return mca.frameworks().stream().<Framework<?>>map(Components::framework).toList();
  }

  /** The action runs when a framework may have opened, with parameters that are new to the host. */
  void onSelect(Runnable action) {
    onSelect = action;
  }

  private String replace(Consumer<Change> preparation) {
    String outcome = changes.apply(preparation);
    try {
      container.awaitReplacements();
      return outcome;
    } catch (McaException refused) {
      return outcome + ", but " + refused.getMessage();
    }
  }

  private static byte[] read(Path jar) {
    try {
      return Files.readAllBytes(jar);
    } catch (IOException e) {
      throw new McaException(jar + " is not a readable bundle: " + e, e);
    }
  }
}
