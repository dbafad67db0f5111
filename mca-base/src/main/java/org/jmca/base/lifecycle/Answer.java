package org.jmca.base.lifecycle;

import java.util.function.UnaryOperator;
import org.jmca.base.Component;
import org.jmca.base.Decision;
import org.jmca.base.FatalException;
import org.jmca.base.McaException;
import org.jmca.base.NotAvailableException;
import org.jmca.base.Offer;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jspecify.annotations.Nullable;

/** One component's part in one selection: its module while that is open, and always its reason. */
final class Answer<M> implements Selected<M> {
  private final ComponentInstance<?> instance;
  private final Scope scope;
  private volatile @Nullable M module;
  private volatile @Nullable String rejection;
  private @Nullable UnaryOperator<M> wrap;
  private boolean wrapper;
  private int priority;

  private Answer(ComponentInstance<?> instance, Scope scope) {
    this.instance = instance;
    this.scope = scope;
  }

  /** Queries the instance if it is open. Only a {@link FatalException} gets out. */
  static <C extends Component, M> Answer<M> of(
      ComponentInstance<C> instance, boolean standbyToo, Query<C, M> query) {
    ComponentInstance.Live<C> live = instance.acquire(standbyToo);
    if (live == null) {
      Answer<M> absent = new Answer<>(instance, new Scope(instance.identity().name()));
      absent.reject(instance.reason());
      return absent;
    }
    OwnerContext context = live.context().forModule();
    Answer<M> answer = new Answer<>(instance, context.scope());
    context.scope().onClose(answer::letGo);
    answer.priority = live.priority() == null ? 0 : live.priority().get();
    if (answer.priority >= 0) {
      try {
        boolean usersChoice = live.priority() != null && !live.priority().isDefault();
        answer.accept(query.ask(live.component(), context), usersChoice);
      } catch (Throwable e) {
        answer.fail(e);
      }
    }
    if (answer.priority < 0) {
      answer.reject("its priority is " + answer.priority);
    }
    return answer;
  }

  private void accept(Offer<M> offer, boolean keepPriority) {
    if (offer instanceof Offer.Made<M> made) {
      priority = keepPriority ? priority : made.priority().orElse(priority);
      adopt(made.module());
    } else if (offer instanceof Offer.Wrapper<M> wrapping) {
      wrap = wrapping.wrap();
      wrapper = true;
    } else if (offer instanceof Offer.Declined<M> declined) {
      reject("declined: " + declined.reason());
    } else {
      throw new McaException("it answered null");
    }
  }

  private void adopt(@Nullable M made) {
    if (made == null) {
      throw new McaException("its module is null");
    }
    module = made;
    if (made instanceof AutoCloseable closeable && !scope.owns(closeable)) {
      scope.onClose(closeable);
    }
  }

  /** Makes this wrapper's module. Returns the inner one if that fails. */
  M wrapAround(M inner) {
    try {
      M outer = wrap == null ? inner : wrap.apply(inner);
      if (outer != inner) {
        adopt(outer);
        return outer;
      }
      reject("it left the module unwrapped");
    } catch (Throwable e) {
      fail(e);
    }
    return inner;
  }

  private void fail(Throwable thrown) {
    if (thrown instanceof NotAvailableException) {
      reject("declined: " + thrown.getMessage());
      return;
    }
    String why = "failed in query: " + Failures.describe(thrown);
    if (thrown instanceof FatalException fatal) {
      try {
        reject(why);
      } catch (FatalException also) {
        throw Failures.keepFirst(fatal, also);
      }
      throw fatal;
    }
    instance.queryFailed(why);
    reject(why);
  }

  private void letGo() {
    module = null;
    wrap = null;
    instance.release();
  }

  boolean isOpen() {
    return scope.isOpen();
  }

  boolean isWrapper() {
    return wrapper;
  }

  Decision decision(boolean prioritized) {
    String why = rejection;
    if (why == null && !isOpen()) {
      why = "its module has closed";
    }
    if (why != null) {
      return new Decision(instance.identity(), false, why);
    }
    String role = wrapper ? "selected as a wrapper" : "selected";
    return new Decision(
        instance.identity(), true, prioritized ? role + " at priority " + priority : role);
  }

  @Override
  public M module() {
    M open = module;
    if (open == null) {
      throw new McaException(
          "the module of "
              + instance.identity()
              + " has closed"
              + (rejection == null ? "" : ": " + rejection));
    }
    return open;
  }

  @Override
  public int priority() {
    return priority;
  }

  @Override
  public ComponentInstance<?> instance() {
    return instance;
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public void reject(String reason) {
    if (isOpen()) {
      rejection = reason;
      close();
    }
  }

  @Override
  public void close() {
    try {
      scope.close();
    } catch (FatalException e) {
      throw e;
    } catch (McaException e) {
      instance.moduleFailedToClose(e);
    }
  }
}
