package org.jmca.runtime.route;

import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jmca.base.Selection;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jspecify.annotations.Nullable;

/** The link to the launcher, and the ptl module that serves it now. Its calls may block. */
public final class Launcher implements AutoCloseable {
  // Calls share it; changing the module takes it alone.
  private final ReentrantReadWriteLock use = new ReentrantReadWriteLock();
  private final JobInfo job;
  private final Selection<PtlModule> selection;
  private volatile PtlModule module;

  public Launcher(Selection<PtlModule> selection, PtlEvents events) throws IOException {
    this.selection = selection;
    this.module = selection.module();
    LauncherLink link = module.connect();
    this.job = link.job();
    try {
      module.attach(link, events);
    } catch (IOException | RuntimeException failure) {
      link.close();
      throw failure;
    }
  }

  public JobInfo job() {
    return job;
  }

  public Selection<PtlModule> selection() {
    return selection;
  }

  /** For a job that is ending badly, which must not wait for any lock. */
  public PtlModule module() {
    return module;
  }

  public String hostName(int rank) {
    return call(ptl -> ptl.hostName(rank));
  }

  public void put(String key, byte[] value) {
    call(
        ptl -> {
          ptl.put(key, value);
          return key;
        });
  }

  public void fence() {
    call(
        ptl -> {
          ptl.fence();
          return job;
        });
  }

  public byte @Nullable [] get(int rank, String key) {
    Lock shared = use.readLock();
    shared.lock();
    try {
      return module.get(rank, key);
    } finally {
      shared.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    module.detach().close();
  }

  private <T> T call(Function<PtlModule, T> action) {
    Lock shared = use.readLock();
    shared.lock();
    try {
      return action.apply(module);
    } finally {
      shared.unlock();
    }
  }
}
