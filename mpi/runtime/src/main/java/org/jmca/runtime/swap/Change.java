package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Candidate;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Decision;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.ParamInfo;
import org.jmca.base.Selection;
import org.jmca.base.Write;
import org.jmca.base.host.Container;
import org.jmca.runtime.control.ControlException;
import org.jspecify.annotations.Nullable;

/** What an order does to one rank's components and parameters. It is only prepared at first. */
final class Change {
  private final Order order;
  private final Container container;
  private final Mca mca;
  private final List<Candidate> replaced = new ArrayList<>();
  private @Nullable Components<?> components;
  private @Nullable Candidate installed;
  private @Nullable Instance<?> standby;
  private @Nullable Instance<?> leaving;
  private @Nullable Write write;
  private String component = "";
  private String outcome = "";
  private boolean staysStopped;

  Change(Order order, Container container, Mca mca) {
    this.order = order;
    this.container = container;
    this.mca = mca;
  }

  /** Prepares an operator's order. Call {@link #abort} if it throws. */
  void prepare(Frameworks frameworks) {
    switch (order.verb()) {
      case INSTALL, UPDATE -> prepareJar(frameworks);
      case STOP -> prepareStop(frameworks.instanceOf(order.subject()), frameworks);
      case START -> prepareStart(frameworks.instanceOf(order.subject()), frameworks);
      case SET -> prepareSet(frameworks);
      case BUNDLE_STOPPED, BUNDLE_STARTED -> {
        component = order.subject();
        components = frameworks.open(component.substring(0, component.indexOf('/')));
        outcome = order.text();
      }
    }
  }

  /** On the rank whose container stops a bundle. Another version of it steps in if there is one. */
  void follow(Instance<?> stopping) {
    leaving = stopping;
    if (stopping.state() != ComponentState.OPEN) {
      return;
    }
    for (Candidate other : container.candidates()) {
      if (standby == null && isOurs(other.identity()) && !other.equals(stopping.candidate())) {
        try {
          standby = requireNonNull(components).prepare(other);
        } catch (McaException unusable) {
          requireNonNull(components).context().log().info(ControlException.reasonOf(unusable));
        }
      }
    }
  }

  /** On the rank whose container has started a bundle. */
  void follow(Candidate started) {
    leaving = openInstance();
    standby = requireNonNull(components).prepare(started);
  }

  Order order() {
    return order;
  }

  /** Such as {@code btl/sm}; empty for the write of a parameter. */
  String component() {
    return component;
  }

  /** The framework whose modules have to be chosen again; empty if none has. */
  String framework() {
    return components == null ? "" : components.framework().name();
  }

  /** What it will have done, for the user. */
  String outcome() {
    return outcome;
  }

  /** Whether it is some version of the component that changes. */
  boolean isOurs(Identity identity) {
    return identity.toString().equals(component);
  }

  boolean isStandby(Instance<?> instance) {
    return instance.equals(standby);
  }

  boolean writes() {
    return write != null;
  }

  /** Makes the write, if there is one. The framework's swap knows when that is safe. */
  void write() {
    if (write != null) {
      write.run();
    }
  }

  /** The instances that will be open afterwards. */
  <C extends Component> List<Instance<C>> roster(Components<C> framework) {
    return framework.instances().stream()
        .filter(one -> isStandby(one) || (isOpen(one) && !one.equals(leaving)))
        .toList();
  }

  /** Refuses a new component that throws when it is asked for a module. */
  void requireSound(Selection<?> selection) {
    for (Decision decision : selection.decisions()) {
      if (standby != null && decision.isFailure() && isOurs(decision.component())) {
        throw new ControlException(decision.toString());
      }
    }
  }

  void commit() {
    if (standby != null && standby.state() == ComponentState.STANDBY) {
      commitStandby(requireNonNull(components));
    }
    if (leaving != null) {
      leaving.retire(order.isForced() ? order.text() : "stopped by an operator");
    }
    if (installed != null && staysStopped) {
      container.publish(installed);
    }
    replaced.forEach(this::uninstall);
  }

  void abort() {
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

  private void prepareJar(Frameworks frameworks) {
    Candidate candidate =
        container.install(order.subject(), new ByteArrayInputStream(order.content()));
    installed = candidate;
    Identity identity = candidate.identity();
    component = identity.toString();
    Components<?> framework = frameworks.open(identity.framework());
    components = framework;
    boolean failed = false;
    for (Instance<?> instance : framework.instances()) {
      if (isOurs(instance.identity())) {
        replaced.add(instance.candidate());
        failed |= instance.state() == ComponentState.FAILED;
      }
    }
    boolean update = order.verb() == Order.Verb.UPDATE;
    if (update && replaced.isEmpty()) {
      throw new ControlException("the job has no " + component + " to update; use install");
    }
    leaving = openInstance();
    Instance<?> opened = framework.prepare(candidate);
    outcome =
        (update ? "updated %s to %s" : "installed %s %s").formatted(component, identity.version());
    staysStopped = update && leaving == null && !failed;
    if (staysStopped) {
      opened.retire("updated while it was not open");
      outcome += ", which is not open until it is started";
    } else {
      standby = opened;
    }
  }

  private void prepareStop(Instance<?> named, Frameworks frameworks) {
    component = named.identity().toString();
    components = frameworks.open(named.identity().framework());
    leaving = openInstance();
    outcome = leaving == null ? component + " was not open" : "stopped " + component;
    if (leaving != null && roster(components).isEmpty()) {
      throw new ControlException(component + " is the last provider of its framework");
    }
  }

  private void prepareStart(Instance<?> named, Frameworks frameworks) {
    Identity identity = named.identity();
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

  private void prepareSet(Frameworks frameworks) {
    List<Components<?>> all = frameworks.openAll();
    Write checked = mca.prepareWrite(order.subject(), order.text());
    write = checked;
    outcome = "set " + checked.name() + " to " + order.text();
    // Modules of these two read their parameters once, and ranks must change over together.
    for (Components<?> framework : all) {
      String name = framework.framework().name();
      if (checked.name().matches("(coll|pml)_(?!base_verbose).*")
          && checked.name().startsWith(name + "_")) {
        components = framework;
      }
    }
  }

  private <C extends Component> void commitStandby(Components<C> framework) {
    framework.instances().stream().filter(this::isStandby).forEach(framework::commit);
  }

  private void uninstall(Candidate candidate) {
    Log log = mca.context("mpi").log();
    var _ =
        container
            .uninstall(candidate)
            .whenComplete(
                (_, failure) -> {
                  if (failure != null) {
                    log.info(ControlException.reasonOf(failure));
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
