package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jmca.base.Candidate;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.ContainerListener;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.Selected;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Deadline;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.coll.CollComponent;
import org.jspecify.annotations.Nullable;

/** Turns a container's own stop, start, update and uninstall into changes of the job. */
final class ContainerFollower implements ContainerListener {
  private static final Duration DRAINING = Duration.ofSeconds(2);
  private static final long REST_NANOS = 1_000_000;

  private final RankCore core;
  private final CollSelector selector;
  private final Consumer<Order> submit;
  private final Log log;

  // What only this rank knows of the order that it is waiting for.
  private volatile @Nullable Pending pending;

  private record Pending(Order order, Consumer<Change> detail) {}

  ContainerFollower(RankCore core, CollSelector selector, Consumer<Order> submit, Log log) {
    this.core = core;
    this.selector = selector;
    this.submit = submit;
    this.log = log;
  }

  /** Completes the preparation of a change that this rank's container has caused. */
  void complete(Change change) {
    Pending now = pending;
    if (now == null || !now.order().text().equals(change.order().text())) {
      throw new ControlException("its container has stopped waiting");
    }
    now.detail().accept(change);
  }

  @Override
  public synchronized void stopping(Instance<?> instance) {
    Order order = order(Order.Verb.BUNDLE_STOPPED, "stopped", instance.candidate());
    try {
      // A version that has been replaced already is in nobody's choices.
      if (instance.state() != ComponentState.DRAINING
          && instance.state() != ComponentState.REGISTERED) {
        follow(order, change -> change.follow(instance));
      }
    } catch (ControlException refused) {
      if (instance.modules() > 0) {
        giveUp(instance, order + ", and the job could not follow: " + refused.getMessage());
      }
    }
    if (letsDrain(instance)) {
      // Best before the bundle goes, as its classes may not load afterwards.
      Deadline deadline = Deadline.after(DRAINING);
      while (instance.modules() > 0 && !deadline.hasPassed() && core.progress().failure() == null) {
        LockSupport.parkNanos(REST_NANOS);
        selector.closeDrained();
      }
    }
  }

  /** A member that is behind has to make the calls that others have begun with the old modules. */
  @Override
  public boolean letsDrain(Instance<?> instance) {
    return instance.identity().framework().equals(CollComponent.FRAMEWORK.name());
  }

  @Override
  public synchronized void started(Components<?> framework, Candidate candidate) {
    Order order = order(Order.Verb.BUNDLE_STARTED, "started", candidate);
    try {
      follow(order, change -> change.follow(candidate));
    } catch (ControlException refused) {
      if (core.progress().failure() == null) {
        log.warn(order + ", which is not used: " + refused.getMessage());
      }
    }
  }

  private Order order(Order.Verb verb, String done, Candidate bundle) {
    String text =
        "the container of %s %s the bundle of %s %s (%s)"
            .formatted(
                core.self(), done, bundle.identity(), bundle.identity().version(), bundle.origin());
    return Order.of(verb, bundle.identity().toString(), text, core.job().rank());
  }

  private void follow(Order order, Consumer<Change> detail) {
    pending = new Pending(order, detail);
    try {
      submit.accept(order);
    } finally {
      pending = null;
    }
  }

  /** The modules are about to close, so no call may reach them. */
  private void giveUp(Instance<?> instance, String reason) {
    core.progress().fail(new MpiError(ErrorClass.OTHER, reason));
    BtlSwap.underLock(
        core.progress(),
        () -> {
          core.router().pause(true);
          List<Selected<BtlModule>> kept = new ArrayList<>();
          for (Selected<BtlModule> transport : core.router().transports()) {
            if (transport.instance().equals(instance)) {
              transport.module().stop();
            } else {
              kept.add(transport);
            }
          }
          core.router().useTransports(kept);
        });
  }
}
