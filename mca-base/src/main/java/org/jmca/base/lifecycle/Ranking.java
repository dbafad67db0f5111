package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jmca.base.Component;
import org.jmca.base.Decision;
import org.jmca.base.FatalException;
import org.jmca.base.Framework;
import org.jmca.base.McaException;
import org.jmca.base.Query;
import org.jmca.base.Selected;
import org.jmca.base.Selection;

/** The answers to one query, best first. */
final class Ranking<M> implements Selection<M> {
  private final Framework<?> framework;
  private final String subject;
  private final Consumer<Ranking<?>> onClose;
  private final List<Answer<M>> answers = new ArrayList<>();

  Ranking(Framework<?> framework, String subject, Consumer<Ranking<?>> onClose) {
    this.framework = framework;
    this.subject = subject;
    this.onClose = onClose;
  }

  <C extends Component> void ask(
      List<ComponentInstance<C>> instances, boolean standbyToo, Query<C, M> query) {
    for (ComponentInstance<C> instance : instances) {
      answers.add(Answer.of(instance, standbyToo, query));
    }
    answers.sort(Ranking::compare);
  }

  private static int compare(Answer<?> a, Answer<?> b) {
    int wrappersFirst = Boolean.compare(b.isWrapper(), a.isWrapper());
    return wrappersFirst != 0 ? wrappersFirst : Integer.compare(b.priority(), a.priority());
  }

  /** Closes all modules but the best. */
  void keepBest() {
    Answer<M> winner = null;
    for (Answer<M> answer : answers) {
      if (!answer.isOpen() || answer.isWrapper()) {
        continue;
      }
      if (winner == null) {
        winner = answer;
      } else {
        answer.reject(
            "lost at priority "
                + answer.priority()
                + " to "
                + winner.instance().identity()
                + " at "
                + winner.priority());
      }
    }
  }

  /** Puts the wrappers round the best module, the lowest priority innermost. */
  void applyWrappers() {
    M inner = null;
    for (Answer<M> answer : answers) {
      if (inner == null && answer.isOpen() && !answer.isWrapper()) {
        inner = answer.module();
      }
    }
    for (Answer<M> answer : answers.reversed()) {
      if (answer.isWrapper() && answer.isOpen()) {
        if (inner == null) {
          answer.reject("it has nothing to wrap");
        } else {
          inner = answer.wrapAround(inner);
        }
      }
    }
  }

  void log() {
    for (Answer<M> answer : answers) {
      if (answer.instance().log().isInfoEnabled()) {
        answer
            .instance()
            .log()
            .info("for " + subject + ": " + answer.decision(framework.hasPriorities()).reason());
      }
    }
  }

  /** Closes the instance's module, after any wrapper that would call it. */
  void evict(ComponentInstance<?> instance, String reason) {
    boolean wrapped = false;
    List<Runnable> steps = new ArrayList<>();
    for (Answer<M> answer : answers.reversed()) {
      if (answer.isOpen() && (answer.instance() == instance || (wrapped && answer.isWrapper()))) {
        wrapped = true;
        steps.addFirst(() -> answer.reject(reason));
      }
    }
    Failures.runAll(steps);
  }

  @Override
  public String subject() {
    return subject;
  }

  @Override
  public List<Selected<M>> modules() {
    List<Selected<M>> open = new ArrayList<>(answers.size());
    for (Answer<M> answer : answers) {
      if (answer.isOpen()) {
        open.add(answer);
      }
    }
    return open;
  }

  @Override
  public M module() {
    List<Selected<M>> open = modules();
    if (open.isEmpty()) {
      throw new McaException(
          "no " + framework + " component can serve " + subject + ":" + explain());
    }
    return open.getFirst().module();
  }

  @Override
  public List<Decision> decisions() {
    List<Decision> decisions = new ArrayList<>();
    for (Answer<M> answer : answers) {
      decisions.add(answer.decision(framework.hasPriorities()));
    }
    return decisions;
  }

  @Override
  public String explain() {
    StringBuilder text = new StringBuilder();
    for (Decision decision : decisions()) {
      text.append("\n  ").append(decision);
    }
    return answers.isEmpty() ? "\n  none was found; see mca_base_component_path" : text.toString();
  }

  @Override
  public void close() {
    onClose.accept(this);
    FatalException first = null;
    for (Answer<M> answer : answers) {
      try {
        answer.close();
      } catch (FatalException e) {
        first = Failures.keepFirst(first, e);
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
