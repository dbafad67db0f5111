package org.jmca.base.host;

import java.util.List;
import java.util.function.Consumer;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Decision;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Query;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.base.SwapRule;
import org.jmca.base.container.Change;
import org.jspecify.annotations.Nullable;

/** A live selection, and its part in each change. Its host makes one change at a time. */
final class FollowingSelection<C extends Component, M> implements LiveSelection<M> {
  private final Components<C> components;
  private final String subject;
  private final Query<C, M> query;
  private final SwapRule rule;
  private final ModuleGate<M> gate;
  private final Consumer<FollowingSelection<?, ?>> onClose;

  /** What the last module has left for its successor. */
  private Consumer<Object> restore = _ -> {};

  private @Nullable Selection<M> next;
  private boolean switches;

  FollowingSelection(
      Components<C> components,
      String subject,
      Query<C, M> query,
      Consumer<FollowingSelection<?, ?>> onClose) {
    this.components = components;
    this.subject = subject;
    this.query = query;
    this.rule = components.framework().swapRule();
    this.gate = new ModuleGate<>(components.selectOne(subject, query), rule.patience());
    this.onClose = onClose;
  }

  @Override
  public <R extends @Nullable Object, X extends Exception> R call(Call<? super M, R, X> call)
      throws X {
    return gate.call(call);
  }

  @Override
  public List<Decision> decisions() {
    Selection<M> now = gate.selection();
    return now == null ? List.of() : now.decisions();
  }

  @Override
  public void close() {
    onClose.accept(this);
    gate.close();
  }

  Framework<C> framework() {
    return components.framework();
  }

  /** Makes the successor and gives it the state. If that throws, {@link #abort} follows. */
  void prepare(Change change) {
    Selection<M> now = gate.selection();
    Selection<M> chosen = components.selectOne(subject, change.roster(components), query);
    next = chosen;
    change.requireSound(chosen);
    switches = now == null || change.writes() || !instances(now).equals(instances(chosen));
    if (switches) {
      save();
      restore.accept(chosen.module());
    }
  }

  void commit() {
    if (switches) {
      gate.switchTo(next, "");
      restore = _ -> {};
      next = null;
    }
    abort();
  }

  void abort() {
    Selection<M> unused = next;
    next = null;
    switches = false;
    gate.resume();
    if (unused != null) {
      unused.close();
    }
  }

  /** For a component that goes whatever becomes of its users: they wait for a successor. */
  void vacateIfUsing(Instance<?> leaving, String reason) {
    Selection<M> now = gate.selection();
    if (now != null && instances(now).contains(leaving)) {
      try {
        save();
      } catch (RuntimeException | LinkageError failure) {
        restore = _ -> {};
        components.context().log().warn(reason + ", and its state is lost: " + failure);
      }
      gate.switchTo(null, reason);
      fillWithout(leaving);
    }
    gate.awaitDrained();
  }

  boolean isVacant() {
    return gate.selection() == null;
  }

  /** It was the hand-over that failed, if another component can serve. */
  private void fillWithout(Instance<?> leaving) {
    List<Instance<C>> rest =
        components.instances().stream()
            .filter(one -> one.state() == ComponentState.OPEN && !one.equals(leaving))
            .toList();
    try {
      Selection<M> chosen = components.selectOne(subject, rest, query);
      next = chosen;
      restore.accept(chosen.module());
      switches = true;
      commit();
    } catch (RuntimeException | LinkageError _) {
      abort();
    }
  }

  private void save() {
    Selection<M> now = gate.selection();
    if (now != null) {
      if (rule.pausesCalls()) {
        gate.pause();
      }
      restore = rule.handOver(now.module());
    }
  }

  private static List<Instance<?>> instances(Selection<?> selection) {
    return selection.modules().stream().<Instance<?>>map(Selected::instance).toList();
  }
}
