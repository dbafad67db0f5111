package org.jmca.runtime.osgi;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankLease;
import org.jmca.runtime.RankOptions;
import org.jmca.runtime.RankParams;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;

/**
 * A container's one rank, which starts with the first lease and ends with the last. A launcher
 * counts as a lease until the container stops: it lets a process join only once, and the other
 * ranks open and close their sessions when they like.
 */
public final class SharedRank implements AutoCloseable {

  private record Running(Rank rank, Scope scope) {}

  private final BundleContext context;
  private final Map<String, String> remembered = new ConcurrentHashMap<>();
  private volatile @Nullable Running running;
  private int leases;
  private boolean closed;

  SharedRank(BundleContext context) {
    this.context = context;
  }

  /** The one that this bundle has registered. */
  public static SharedRank find() {
    BundleContext own = FrameworkUtil.getBundle(SharedRank.class).getBundleContext();
    ServiceReference<SharedRank> service =
        own == null ? null : own.getServiceReference(SharedRank.class);
    SharedRank found = own == null || service == null ? null : own.getService(service);
    if (found == null) {
      throw new MpiError(ErrorClass.OTHER, "the bundle org.jmca.runtime is not started");
    }
    return found;
  }

  /** Starts the rank if it is not running, which returns once every rank of the job has started. */
  public synchronized RankLease lease() {
    if (closed) {
      throw new MpiError(ErrorClass.OTHER, "the bundle org.jmca.runtime has stopped");
    }
    Running now = running;
    if (now == null) {
      now = start();
      running = now;
      leases = now.rank().hasLauncher() ? 1 : 0;
    }
    leases++;
    return new RankLease(now.rank(), this::release);
  }

  /** Finalizes the rank, whoever still holds it. */
  @Override
  public synchronized void close() {
    closed = true;
    end();
  }

  @Nullable Rank running() {
    Running now = running;
    return now == null ? null : now.rank();
  }

  /** Has the ranks that start from now on take this value. */
  void remember(String name, String value) {
    remembered.put(name, value);
  }

  /** Asks the running rank, or else what the next one would register. */
  <T> T inspect(Function<Mca, T> question) {
    Rank rank = running();
    if (rank != null) {
      RankParams.FRAMEWORKS.forEach(
          rank.mca()::register); // A rank puts some off until it needs them.
      return question.apply(rank.mca());
    }
    try (Container container = Container.of(context);
        Mca mca = container.newMca(sources())) {
      RankParams.register(mca.context("mpi"));
      RankParams.FRAMEWORKS.forEach(mca::register);
      return question.apply(mca);
    }
  }

  private Running start() {
    Scope scope = new Scope("the container's rank");
    try {
      Container container = scope.own(Container.of(context));
      RankOptions options = new RankOptions(container, sources(), System.getenv(), null, false);
      return new Running(scope.own(Rank.start(options)), scope);
    } catch (RuntimeException failure) {
      try (scope) {
        throw failure;
      }
    }
  }

  private ParamSources sources() {
    ParamSources sources = ParamSources.ofProcess();
    for (Map.Entry<String, String> set : remembered.entrySet()) {
      sources = sources.with(set.getKey(), set.getValue());
    }
    return sources;
  }

  private synchronized void release() {
    if (--leases == 0) {
      end();
    }
  }

  private void end() {
    Running ending = running;
    running = null;
    if (ending != null) {
      try (Scope _ = ending.scope()) {
        ending.rank().close();
      } catch (McaException failure) {
        throw new MpiError(ErrorClass.OTHER, String.valueOf(failure.getMessage()), failure);
      }
    }
  }
}
