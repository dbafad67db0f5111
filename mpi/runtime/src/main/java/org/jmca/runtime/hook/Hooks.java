package org.jmca.runtime.hook;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jmca.base.Candidate;
import org.jmca.base.Components;
import org.jmca.base.ContainerListener;
import org.jmca.base.Context;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.ToolVerbs;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookModule;
import org.jmca.support.thread.HeapHeadroom;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/** A rank's hook framework. It opens at the first event or request that a hook may want. */
public final class Hooks implements AutoCloseable {
  private static final long RETRY_MILLIS = 200;

  /** Most programs end within moments of their main method. */
  private static final long AFTER_MAIN_MILLIS = 1000;

  private record ReturnedMain(Thread thread, Predicate<Thread> keepsAlive) {}

  private final Mca mca;
  private final RankHookContext.Shared shared;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Scope listening = new Scope("the hooks' listener");

  private volatile @Nullable HookSet inUse;
  private volatile boolean started;

  // Under the rank's lock.
  private boolean opening;

  // Under this monitor.
  private @Nullable Components<HookComponent> components;
  private @Nullable ReturnedMain returnedMain;

  public Hooks(Mca mca, RankHookContext.Shared shared) {
    this.mca = mca;
    this.shared = shared;
    shared.control().serve(RankHookContext.TOPIC, envelope -> open().answer(envelope));
    shared.control().serveTool(ToolVerbs.STATUS, format -> status(format.json()));
    shared.progress().waits().onLongWait(this::longWait);
    mca.listen(listening, new NewHooks());
  }

  /** In Init. */
  public void openIfWanted(Context mpi) {
    if (mpi.get(HookComponent.REPORT) || mca.isWantedAtStart(HookComponent.FRAMEWORK)) {
      var _ = open();
    }
  }

  /** The program's main method has returned without Finalize, and some threads may go on. */
  public synchronized void mainReturned(Thread main, Predicate<Thread> keepsAlive) {
    returnedMain = new ReturnedMain(main, keepsAlive);
    if (started) {
      tell(hook -> hook.onMainReturned(main, keepsAlive));
    } else if (!isClosed()) {
      openAfter(AFTER_MAIN_MILLIS);
    }
  }

  public String status(boolean json) {
    return open().status(json);
  }

  public void finalizing() {
    tell(HookModule::onFinalize);
  }

  public void beforeHalt() {
    tell(HookModule::beforeHalt);
  }

  @Override
  public void close() {
    closed.countDown();
    listening.close();
    Components<HookComponent> opened;
    synchronized (this) {
      opened = components;
    }
    use(null);
    if (opened != null) {
      opened.close();
    }
  }

  /** Makes modules among the instances that a change leaves, which {@link #use} or closing ends. */
  HookSet prepare(Change change) {
    Components<HookComponent> hooks = components();
    return new HookSet(hooks, change.roster(hooks), shared);
  }

  /** Closes the modules in use. These take their place, and hear no event before {@link #start}. */
  void use(@Nullable HookSet next) {
    HookSet old;
    synchronized (this) {
      old = inUse;
      started = false;
      inUse = next;
    }
    if (old != null) {
      old.close();
    }
  }

  synchronized void start() {
    HookSet hooks = inUse;
    if (hooks != null && !started && !isClosed()) {
      hooks.tell(HookModule::start);
      started = true;
      ReturnedMain main = returnedMain;
      if (main != null) {
        tell(hook -> hook.onMainReturned(main.thread(), main.keepsAlive()));
      }
      shared
          .progress()
          .runFirst(
              () -> {
                if (shared.progress().waits().hasLongWait()) {
                  tell(HookModule::onLongWait);
                }
              });
    }
  }

  private synchronized HookSet open() {
    HookSet hooks = inUse;
    if (hooks == null) {
      hooks = new HookSet(components(), null, shared);
      inUse = hooks;
      start();
    }
    return hooks;
  }

  private synchronized Components<HookComponent> components() {
    if (isClosed()) {
      throw new ControlException("it has finalized");
    }
    components = components == null ? mca.open(HookComponent.FRAMEWORK) : components;
    return components;
  }

  /** Under the lock, where no framework may open. */
  private void longWait() {
    if (inUse != null) {
      tell(HookModule::onLongWait);
    } else if (!opening) {
      openAfter(0);
      opening = true; // Not before, as a full heap has this called again.
    }
  }

  private void openAfter(long millis) {
    LibraryGroup.newThread("jmca-hooks", () -> openWhenAble(millis)).start();
  }

  private void openWhenAble(long millis) {
    HeapHeadroom headroom = new HeapHeadroom();
    try {
      for (long pause = millis; !closed.await(pause, TimeUnit.MILLISECONDS); pause = RETRY_MILLIS) {
        if (headroom.allowsWork() && tryOpen()) {
          return;
        }
      }
    } catch (McaException failure) {
      if (!isClosed()) {
        mca.context("mpi").log().warn("no hook watches this rank: " + failure.getMessage());
      }
    } catch (InterruptedException | ControlException _) {
      // The rank is closing.
    }
  }

  private boolean tryOpen() {
    try {
      var _ = open();
      return true;
    } catch (OutOfMemoryError _) {
      return false; // The program may catch its own, and make room.
    }
  }

  private void tell(Consumer<HookModule> event) {
    HookSet hooks = inUse;
    if (hooks != null && started) {
      hooks.tell(event);
    }
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  /** Once the framework is open, what a container does to it is a swap. */
  private final class NewHooks implements ContainerListener {
    @Override
    public void wanted(String framework) {
      if (inUse == null && framework.equals(HookComponent.FRAMEWORK.name())) {
        openAfter(0);
      }
    }

    @Override
    public void stopping(Instance<?> instance) {}

    @Override
    public void started(Components<?> framework, Candidate candidate) {}
  }
}
