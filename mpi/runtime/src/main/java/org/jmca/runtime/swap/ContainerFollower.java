package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jmca.base.Candidate;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.ContainerListener;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.Selected;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Router;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.coll.CollComponent;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Turns a container's own stop, start, update and uninstall into changes of the job. A change of
 * coll is postponed while a communicator is half made, and a stopped component then stays in use.
 */
final class ContainerFollower implements ContainerListener, AutoCloseable {
  private static final Duration DRAINING = Duration.ofSeconds(2);
  private static final long REST_NANOS = 1_000_000;

  private final Peer self;
  private final ProgressEngine progress;
  private final Router router;
  private final Predicate<String> drainsAfterStop;
  private final Runnable closeDrained;
  private final Consumer<Order> submit;
  private final Log log;
  private final PostponedOrders postponed = new PostponedOrders();
  private final Set<Instance<?>> kept = ConcurrentHashMap.newKeySet();

  // What only this rank knows of the order that it is waiting for.
  private volatile @Nullable Pending pending;

  private record Pending(Order order, Consumer<Change> detail) {}

  /** {@code drainsAfterStop} is asked about a framework, by its name. */
  ContainerFollower(
      Peer self,
      ProgressEngine progress,
      Router router,
      Predicate<String> drainsAfterStop,
      Runnable closeDrained,
      Consumer<Order> submit,
      Log log) {
    this.self = self;
    this.progress = progress;
    this.router = router;
    this.drainsAfterStop = drainsAfterStop;
    this.closeDrained = closeDrained;
    this.submit = submit;
    this.log = log;
  }

  /** Completes the preparation of a change that this rank's container has caused. */
  void complete(Order order, Change change) {
    Pending now = pending;
    if (now == null || !now.order().text().equals(order.text())) {
      throw new ControlException("its container has stopped waiting");
    }
    now.detail().accept(change);
  }

  @Override
  public void stopping(Instance<?> instance) {
    Order order = order(Order.Verb.BUNDLE_STOPPED, "stopped", instance.candidate());
    try {
      // A version that has been replaced already is in nobody's choices.
      if (instance.state() != ComponentState.DRAINING
          && instance.state() != ComponentState.REGISTERED) {
        BooleanSupplier isMoot =
            () -> instance.state() != ComponentState.OPEN || instance.candidate().isActive();
        kept.add(instance);
        if (!followOrPostpone(
            order, change -> change.follow(instance), isMoot, () -> kept.remove(instance))) {
          return;
        }
      }
    } catch (ControlException refused) {
      if (instance.modules() > 0) {
        giveUp(instance, order + ", and the job could not follow: " + refused.getMessage());
      }
    }
    if (letsDrain(instance)) {
      // Best before the bundle goes, as its classes may not load afterwards.
      Deadline deadline = Deadline.after(DRAINING);
      while (instance.modules() > 0 && !deadline.hasPassed() && progress.failure() == null) {
        LockSupport.parkNanos(REST_NANOS);
        closeDrained.run();
      }
    }
  }

  @Override
  public boolean keepsOpen(Instance<?> instance) {
    return kept.contains(instance);
  }

  @Override
  public boolean letsDrain(Instance<?> instance) {
    return drainsAfterStop.test(instance.identity().framework());
  }

  @Override
  public void started(Components<?> framework, Candidate candidate) {
    Order order = order(Order.Verb.BUNDLE_STARTED, "started", candidate);
    try {
      BooleanSupplier isMoot =
          () ->
              !candidate.isActive()
                  || framework.instances().stream()
                      .anyMatch(
                          one ->
                              one.candidate().equals(candidate)
                                  && one.state() == ComponentState.OPEN);
      var _ = followOrPostpone(order, change -> change.follow(candidate), isMoot, () -> {});
    } catch (ControlException refused) {
      warnUnused(order, refused);
    }
  }

  private void warnUnused(Order order, ControlException refused) {
    if (progress.failure() == null) {
      log.warn(order + ", which is not used: " + refused.getMessage());
    }
  }

  @Override
  public void close() {
    postponed.close();
  }

  /** Returns whether it has been followed. {@code onEnd} runs once it is no longer pending. */
  private boolean followOrPostpone(
      Order order, Consumer<Change> detail, BooleanSupplier isMoot, Runnable onEnd) {
    boolean behindOthers =
        !postponed.isEmpty() && order.subject().startsWith(CollComponent.FRAMEWORK + "/");
    if (!behindOthers && attempt(order, detail, onEnd)) {
      return true;
    }
    postponed.add(
        () -> {
          try {
            if (progress.failure() == null && !isMoot.getAsBoolean()) {
              return attempt(order, detail, onEnd);
            }
          } catch (ControlException refused) {
            if (order.verb() == Order.Verb.BUNDLE_STOPPED) {
              return false;
            } // Its code can serve until the job answers.
            // The container may have stopped the bundle again while the order was on its way.
            if (!isMoot.getAsBoolean()) {
              warnUnused(order, refused);
            }
          }
          onEnd.run();
          return true;
        });
    return false;
  }

  private boolean attempt(Order order, Consumer<Change> detail, Runnable onEnd) {
    try {
      follow(order, detail);
    } catch (ControlException refused) {
      if (String.valueOf(refused.getMessage()).endsWith(CollSwapLead.HALF_MADE)) {
        return false;
      }
      onEnd.run();
      throw refused;
    }
    onEnd.run();
    return true;
  }

  private Order order(Order.Verb verb, String done, Candidate bundle) {
    String text =
        "the container of %s %s the bundle of %s %s (%s)"
            .formatted(self, done, bundle.identity(), bundle.identity().version(), bundle.origin());
    return Order.of(verb, bundle.identity().toString(), text, self.index());
  }

  private synchronized void follow(Order order, Consumer<Change> detail) {
    pending = new Pending(order, detail);
    try {
      submit.accept(order);
    } finally {
      pending = null;
    }
  }

  /** The modules are about to close, so no call may reach them. */
  private void giveUp(Instance<?> instance, String reason) {
    progress.fail(new MpiError(ErrorClass.OTHER, reason));
    progress.runFirst(
        () -> {
          router.pause(true);
          List<Selected<BtlModule>> kept = new ArrayList<>();
          for (Selected<BtlModule> transport : router.transports()) {
            if (transport.instance().equals(instance)) {
              transport.module().stop();
            } else {
              kept.add(transport);
            }
          }
          router.useTransports(kept);
        });
  }
}
