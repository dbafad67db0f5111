package org.jmca.base.lifecycle;

import java.util.List;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.FatalException;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.McaException;
import org.jmca.base.NotAvailableException;
import org.jmca.base.Scope;
import org.jmca.base.Setting;
import org.jmca.base.catalog.Entry;
import org.jspecify.annotations.Nullable;

/** Takes one component through its life in one rank. */
final class ComponentInstance<C extends Component> implements Instance<C> {
  /** Everything that reaches the bundle's classes, so that one assignment lets go of them. */
  record Live<C>(C component, OwnerContext context, @Nullable Setting<Integer> priority) {}

  private final Entry entry;
  private final Log log;

  /** Keeps the bundle installed. It closes last, so that an uninstall finds this instance final. */
  private final Scope tenancy = new Scope("a component's hold on its bundle");

  private volatile ComponentState state = ComponentState.FOUND;
  private volatile String reason = "found";
  private volatile @Nullable Live<C> live;
  private volatile boolean unloadable;
  private volatile boolean warnedOfQuery;
  private volatile boolean warnedOfModuleClose;
  private int modules;

  /** Set while the component's register or open runs; a retirement then waits for its return. */
  private boolean busy;

  private @Nullable String deferredRetirement;

  ComponentInstance(Entry entry, VerboseLog frameworkLog) {
    this.entry = entry;
    this.log = frameworkLog.named(entry.identity().toString());
  }

  void skip(String why) {
    become(ComponentState.SKIPPED, why);
    log.info("skipped: " + why);
  }

  /** Loads, constructs and registers the component. A failure is kept, and warned of if asked. */
  void register(Framework<C> framework, OwnerContext frameworkContext, boolean warn) {
    if (!begin(ComponentState.FOUND)) {
      return;
    }
    OwnerContext context = frameworkContext.forComponent(identity());
    Class<? extends C> type = null;
    try {
      entry.acquire();
      tenancy.onClose(entry::release);
      type = ComponentLoader.load(entry, framework);
      C component = type.getConstructor().newInstance();
      ComponentLoader.registerParamFields(type, context);
      component.register(context);
      Setting<Integer> priority =
          framework.hasPriorities()
              ? context.setting(ComponentLoader.priorityOf(entry, type))
              : null;
      live = new Live<>(component, context, priority);
      become(ComponentState.REGISTERED, "registered");
    } catch (Throwable e) {
      unloadable = type == null;
      boolean shown =
          !unloadable
              || ComponentLoader.showsErrorsOf(identity(), context.services().showLoadErrors());
      drop(
          context,
          unloadable ? "cannot be loaded from " + entry.origin() : "failed in register",
          e,
          warn && shown);
    } finally {
      end();
    }
  }

  /** Opens the component, if it is registered, into the state OPEN or STANDBY. */
  void open(ComponentState target, boolean warn) {
    Live<C> registered = live;
    if (registered == null || !begin(ComponentState.REGISTERED)) {
      return;
    }
    try {
      registered.component().open(registered.context());
      become(target, target == ComponentState.OPEN ? "open" : "open, and waiting to be committed");
      log.info("opened version " + identity().version() + " from " + entry.origin());
    } catch (Throwable e) {
      drop(registered.context(), "failed in open", e, warn);
    } finally {
      end();
    }
  }

  private synchronized boolean begin(ComponentState expected) {
    busy = state == expected;
    return busy;
  }

  private void end() {
    String retirement;
    synchronized (this) {
      busy = false;
      retirement = deferredRetirement;
    }
    if (retirement != null) {
      retire(retirement);
    }
  }

  private void drop(OwnerContext context, String phase, Throwable wrapped, boolean warn) {
    Throwable thrown = Failures.unwrap(wrapped);
    live = null;
    if (thrown instanceof NotAvailableException) {
      skip("not available: " + thrown.getMessage());
    } else {
      become(ComponentState.FAILED, phase + ": " + Failures.describe(thrown));
      if (warn && !(thrown instanceof FatalException)) {
        log.warn("skipped: " + reason);
      }
    }
    Failures.runAll(
        List.<Runnable>of(
            () -> {
              if (thrown instanceof FatalException fatal) {
                throw fatal;
              }
            },
            () -> closeWarning(context.scope()),
            tenancy::close));
  }

  synchronized void commit() {
    if (state != ComponentState.STANDBY) {
      throw new McaException(identity() + " is not on standby: " + reason);
    }
    become(ComponentState.OPEN, "open");
  }

  /** Counts one more module and returns what makes it, or null if this instance makes no more. */
  synchronized @Nullable Live<C> acquire(boolean standbyToo) {
    if (state != ComponentState.OPEN && !(standbyToo && state == ComponentState.STANDBY)) {
      return null;
    }
    modules++;
    return live;
  }

  /** Counts one module less. */
  void release() {
    boolean last;
    synchronized (this) {
      last = --modules == 0 && state == ComponentState.DRAINING;
    }
    if (last) {
      close(true);
    }
  }

  @Override
  public void retire(String why) {
    boolean opened;
    synchronized (this) {
      if (busy) {
        deferredRetirement = why;
        return;
      }
      if (state.isFinal() || state == ComponentState.DRAINING) {
        return;
      }
      opened = state.canBecome(ComponentState.DRAINING);
      become(opened ? ComponentState.DRAINING : ComponentState.CLOSED, why);
      if (modules > 0) {
        return;
      }
    }
    close(opened);
  }

  private void close(boolean opened) {
    Live<C> closing = live;
    live = null;
    if (closing == null) {
      return;
    }
    if (opened) {
      closing.context().scope().onClose(closing.component()::close);
    }
    try {
      closeWarning(closing.context().scope());
    } finally {
      if (opened) {
        become(ComponentState.CLOSED, reason);
        log.info("closed: " + reason);
      }
      tenancy.close();
    }
  }

  private void closeWarning(Scope scope) {
    try {
      scope.close();
    } catch (FatalException e) {
      throw e;
    } catch (McaException e) {
      log.warn("failed in close: " + closeFailure(e));
    }
  }

  private static String closeFailure(McaException fromScope) {
    Throwable cause = fromScope.getCause();
    return Failures.describe(cause != null ? cause : fromScope);
  }

  /** A component is asked again for each communicator, so only its first failure is a warning. */
  void queryFailed(String why) {
    if (!warnedOfQuery) {
      warnedOfQuery = true;
      log.warn("skipped: " + why);
    }
  }

  void moduleFailedToClose(McaException fromScope) {
    if (!warnedOfModuleClose) {
      warnedOfModuleClose = true;
      log.warn("a module failed in close: " + closeFailure(fromScope));
    }
  }

  private synchronized void become(ComponentState next, String why) {
    if (!state.canBecome(next)) {
      throw new IllegalStateException(identity() + " cannot go from " + state + " to " + next);
    }
    reason = why;
    entry.countOpen(Boolean.compare(isOpenOrAboutTo(next), isOpenOrAboutTo(state)));
    state = next;
  }

  boolean isUnloadable() {
    return unloadable;
  }

  Log log() {
    return log;
  }

  @Override
  public Identity identity() {
    return entry.identity();
  }

  @Override
  public Entry candidate() {
    return entry;
  }

  @Override
  public ComponentState state() {
    return state;
  }

  @Override
  public String reason() {
    return reason;
  }

  @Override
  public C component() {
    Live<C> now = live;
    if (now == null) {
      throw new McaException(identity() + " is not open: " + reason);
    }
    return now.component();
  }

  @Override
  public synchronized int modules() {
    return modules;
  }

  @Override
  public String toString() {
    return identity() + " " + identity().version() + " (" + reason + ")";
  }

  private static boolean isOpenOrAboutTo(ComponentState state) {
    return state == ComponentState.OPEN
        || state == ComponentState.STANDBY
        || state == ComponentState.REGISTERED;
  }
}
