package org.jmca.base.host;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jmca.base.Candidate;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.ContainerListener;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.McaException;
import org.jmca.base.Query;
import org.jmca.base.container.Change;
import org.jspecify.annotations.Nullable;

/** Makes a host's changes, one at a time: those that it asks for, and its container's own. */
final class HostChanges implements ContainerListener {
  /** A container may hold a lock during its events that the change under way is waiting for. */
  private static final long TURN_SECONDS = 120;

  private final ReentrantLock turn = new ReentrantLock();
  private final List<FollowingSelection<?, ?>> selections = new CopyOnWriteArrayList<>();
  private final Supplier<Change> newChange;
  private final Log log;

  HostChanges(Supplier<Change> newChange, Log log) {
    this.newChange = newChange;
    this.log = log;
  }

  <C extends Component, M> LiveSelection<M> select(
      Components<C> components, String subject, Query<C, M> query) {
    return inTurn(
        () -> {
          var selection = new FollowingSelection<>(components, subject, query, selections::remove);
          selections.add(selection);
          return selection;
        });
  }

  /** Returns what was done, or throws having changed nothing. */
  String apply(Consumer<Change> preparation) {
    return apply(preparation, false);
  }

  /** A component that must go does so even if some selection finds no successor. */
  private String apply(Consumer<Change> preparation, boolean mustGo) {
    return inTurn(
        () -> {
          Change change = newChange.get();
          List<FollowingSelection<?, ?>> touched = new ArrayList<>();
          try {
            preparation.accept(change);
            change.write();
            touched.addAll(selectionsOf(change.framework()));
            touched.forEach(selection -> prepare(selection, change, mustGo));
          } catch (RuntimeException | Error refusal) {
            touched.forEach(FollowingSelection::abort);
            change.abort();
            if (refusal instanceof Error error && !(error instanceof LinkageError)) {
              throw error;
            }
            throw refusal instanceof McaException told
                ? told
                : new McaException("the change is refused: " + refusal, refusal);
          }
          touched.forEach(FollowingSelection::commit);
          change.commit();
          return change.outcome();
        });
  }

  @Override
  public void stopping(Instance<?> instance) {
    String event = describe("stopped", instance.candidate());
    inTurn(
        () -> {
          try {
            if (instance.state() == ComponentState.OPEN) {
              apply(
                  change -> {
                    change.prepareForced(instance.identity().toString(), event);
                    change.follow(instance);
                  },
                  true);
            }
          } catch (McaException noSuccessor) {
            log.info(event + ": " + noSuccessor.getMessage());
          }
          selections.forEach(selection -> selection.vacateIfUsing(instance, event));
          return event;
        });
  }

  @Override
  public void started(Components<?> framework, Candidate candidate) {
    String event = describe("started", candidate);
    try {
      apply(
          change -> {
            change.prepareForced(candidate.identity().toString(), event);
            change.follow(candidate);
          });
    } catch (McaException refused) {
      log.warn(event + ", which is not used: " + refused.getMessage());
    }
  }

  @Override
  public void shuttingDown() {
    closeSelections();
  }

  /** Newest first. */
  void closeSelections() {
    List.copyOf(selections).reversed().forEach(FollowingSelection::close);
  }

  private void prepare(FollowingSelection<?, ?> selection, Change change, boolean mustGo) {
    try {
      selection.prepare(change);
    } catch (RuntimeException | LinkageError failure) {
      // One that has no module loses nothing by a change that brings it none.
      if (!mustGo && !selection.isVacant()) {
        throw failure;
      }
      selection.abort();
      log.info(change.outcome() + ": " + failure.getMessage());
    }
  }

  private List<FollowingSelection<?, ?>> selectionsOf(@Nullable Framework<?> framework) {
    return selections.stream().filter(selection -> selection.framework() == framework).toList();
  }

  private static String describe(String done, Candidate bundle) {
    return "the container %s the bundle of %s %s (%s)"
        .formatted(done, bundle.identity(), bundle.identity().version(), bundle.origin());
  }

  private <T> T inTurn(Supplier<T> work) {
    boolean interrupted = Thread.interrupted();
    try {
      if (!turn.tryLock(TURN_SECONDS, TimeUnit.SECONDS)) {
        throw new McaException("another change has been under way for " + TURN_SECONDS + " s");
      }
      try {
        return work.get();
      } finally {
        turn.unlock();
      }
    } catch (InterruptedException again) {
      interrupted = true;
      throw new McaException("the wait for another change was interrupted", again);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
