package org.jmca.base.container;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Candidate;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Decision;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.ParamInfo;
import org.jmca.base.Selection;
import org.jmca.base.Write;
import org.jspecify.annotations.Nullable;

/**
 * What one command does to the components and parameters of an {@link Mca}. One of the {@code
 * prepare} methods comes first, and changes nothing that is in use. Whether or not that throws,
 * {@link #commit} or {@link #abort} follows.
 */
public final class Change {

  private final Container container;
  private final Mca mca;
  private final FrameworkLookup frameworks;
  private final List<Candidate> replaced = new ArrayList<>();
  private @Nullable Components<?> components;
  private @Nullable Candidate installed;
  private @Nullable Instance<?> standby;
  private @Nullable Instance<?> leaving;
  private @Nullable Write write;
  private String component = "";
  private String outcome = "";

  private boolean stops;
  private boolean forced;

  public Change(Container container, Mca mca, FrameworkLookup frameworks) {
    this.container = container;
    this.mca = mca;
    this.frameworks = frameworks;
  }

  /** For what some container has done by itself, which cannot be refused. */
  public void prepareForced(String changed, String event) {
    forced = true;
    component = changed;
    components = frameworks.open(changed.substring(0, changed.indexOf('/')));
    outcome = event;
  }

  /** Where the container stops a bundle. Another version of it steps in if there is one. */
  public void follow(Instance<?> stopping) {
    leaving = stopping;
    if (stopping.state() != ComponentState.OPEN) {
      return;
    }
    for (Candidate other : container.candidates()) {
      if (standby == null && isOurs(other.identity()) && !other.equals(stopping.candidate())) {
        try {
          standby = requireNonNull(components).prepare(other);
        } catch (McaException unusable) {
          requireNonNull(components).context().log().info(String.valueOf(unusable.getMessage()));
        }
      }
    }
  }

  /** Where the container has started a bundle. */
  public void follow(Candidate started) {
    leaving = openInstance();
    standby = requireNonNull(components).prepare(started);
  }

  /** Whether it follows a container's own command. */
  public boolean isForced() {
    return forced;
  }

  /** Whether an operator takes the component out of use. */
  public boolean isStop() {
    return stops;
  }

  /** Such as {@code btl/sm}; empty for the write of a parameter. */
  public String component() {
    return component;
  }

  /** The framework of the component or the parameter, if it has one. */
  public @Nullable Framework<?> framework() {
    return components == null ? null : components.framework();
  }

  /** What it will have done, for the user. */
  public String outcome() {
    return outcome;
  }

  /** Whether it is some version of the component that changes. */
  public boolean isOurs(Identity identity) {
    return identity.toString().equals(component);
  }

  public boolean isStandby(Instance<?> instance) {
    return instance.equals(standby);
  }

  public boolean writes() {
    return write != null;
  }

  /** Makes the write, if there is one. The framework's swap knows when that is safe. */
  public void write() {
    if (write != null) {
      write.run();
    }
  }

  /** The instances that will be open afterwards. */
  public <C extends Component> List<Instance<C>> roster(Components<C> framework) {
    return framework.instances().stream()
        .filter(one -> isStandby(one) || (isOpen(one) && !one.equals(leaving)))
        .toList();
  }

  /** Refuses a new component that throws when it is asked for a module. */
  public void requireSound(Selection<?> selection) {
    for (Decision decision : selection.decisions()) {
      if (standby != null && decision.isFailure() && isOurs(decision.component())) {
        throw new McaException(decision.toString());
      }
    }
  }

  public void commit() {
    if (standby != null && standby.state() == ComponentState.STANDBY) {
      commitStandby(requireNonNull(components));
    }
    if (leaving != null) {
      leaving.retire(forced ? outcome : "stopped by an operator");
    }
    if (installed != null || !replaced.isEmpty()) {
      container.replace(replaced, installed);
    }
  }

  public void abort() {
    if (write != null) {
      write.undo();
    }
    if (standby != null) {
      standby.retire("its start was refused");
    }
    if (installed != null) {
      uninstall(installed);
    }
  }

  /** Adds a component, or replaces one. {@code origin} names the jar's file. */
  public void prepareJar(String origin, byte[] jar, boolean update) {
    Candidate copy = container.install(origin, new ByteArrayInputStream(jar));
    installed = copy;
    findVersions(copy.identity());
    if (!replaced.isEmpty()) {
      container.keepPredecessor(copy, replaced.getFirst());
    } else if (update) {
      throw new McaException("there is no " + component + " to update; use install");
    }
    prepareCopy(copy, update ? "updated %s to %s" : "installed %s %s", update);
  }

  /** Goes back to the version before the component's last update. */
  public void prepareRollback(String name) {
    findInstalled(name);
    Candidate copy = container.reinstallPredecessor(replaced.getFirst());
    installed = copy;
    prepareCopy(copy, "rolled %s back to %s", true);
  }

  /** Stops a component, and removes every version of it. */
  public void prepareUninstall(String name) {
    findInstalled(name);
    prepareStop(name);
    outcome = "uninstalled " + component;
  }

  /** The component is named like {@code btl/sm}. */
  public void prepareStop(String name) {
    Identity identity = frameworks.identityOf(name);
    stops = true;
    component = identity.toString();
    components = frameworks.open(identity.framework());
    leaving = openInstance();
    outcome = leaving == null ? component + " was not open" : "stopped " + component;
    if (leaving != null && roster(components).isEmpty() && !components.framework().isOptional()) {
      throw new McaException(component + " is the last provider of its framework");
    }
  }

  public void prepareStart(String name) {
    Identity identity = frameworks.identityOf(name);
    component = identity.toString();
    components = frameworks.open(identity.framework());
    if (openInstance() == null) {
      standby = components.prepare(identity.name());
    }
    // A wrapper that is off by default is open all along, and declines until it is enabled.
    String enable = identity.framework() + "_" + identity.name() + "_enable";
    for (ParamInfo param : mca.params()) {
      if (param.name().equals(enable) && param.value().matches("false|0")) {
        write = mca.prepareWrite(enable, "1");
      }
    }
    outcome = standby == null && write == null ? component + " was open" : "started " + component;
  }

  public void prepareSet(String name, String value) {
    List<Components<?>> all = frameworks.openAll();
    Write checked = mca.prepareWrite(name, value);
    write = checked;
    outcome = "set " + checked.name() + " to " + value;
    for (Components<?> framework : all) {
      String prefix = framework.framework().name() + "_";
      if (checked.name().startsWith(prefix) && !checked.name().equals(prefix + "base_verbose")) {
        components = framework;
      }
    }
  }

  private void findInstalled(String name) {
    findVersions(frameworks.identityOf(name));
    if (replaced.isEmpty()) {
      throw new McaException(component + " is not installed");
    }
  }

  /** Lists those that are installed, the one in use first. */
  private void findVersions(Identity identity) {
    component = identity.toString();
    components = frameworks.open(identity.framework());
    leaving = openInstance();
    container.candidates().stream()
        .filter(other -> isOurs(other.identity()))
        .forEach(replaced::add);
    if (leaving != null) {
      replaced.remove(leaving.candidate());
      replaced.addFirst(leaving.candidate());
    }
  }

  private void prepareCopy(Candidate copy, String done, boolean keepsStopped) {
    Components<?> framework = requireNonNull(components);
    boolean failed =
        framework.instances().stream()
            .anyMatch(old -> isOurs(old.identity()) && old.state() == ComponentState.FAILED);
    Instance<?> opened = framework.prepare(copy);
    outcome = done.formatted(component, copy.identity().version());
    if (keepsStopped && leaving == null && !failed) {
      opened.retire("updated while it was not open");
      outcome += ", which is not open until it is started";
    } else {
      standby = opened;
    }
  }

  private <C extends Component> void commitStandby(Components<C> framework) {
    framework.instances().stream().filter(this::isStandby).forEach(framework::commit);
  }

  private void uninstall(Candidate candidate) {
    Log log = components == null ? null : components.context().log();
    var _ =
        container
            .uninstall(candidate)
            .whenComplete(
                (_, failure) -> {
                  if (failure != null && log != null) {
                    log.info(String.valueOf(failure.getMessage()));
                  }
                });
  }

  private @Nullable Instance<?> openInstance() {
    for (Instance<?> instance : requireNonNull(components).instances()) {
      if (isOpen(instance) && isOurs(instance.identity())) {
        return instance;
      }
    }
    return null;
  }

  private static boolean isOpen(Instance<?> instance) {
    return instance.state() == ComponentState.OPEN;
  }
}
