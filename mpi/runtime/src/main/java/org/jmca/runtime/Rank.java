package org.jmca.runtime;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Framework;
import org.jmca.base.Mca;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.base.host.Container;
import org.jmca.base.host.JobWarnings;
import org.jmca.base.host.Shortages;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.dynamic.Dynamics;
import org.jmca.runtime.ending.CallingThreads;
import org.jmca.runtime.ending.DeferredClose;
import org.jmca.runtime.ending.Ending;
import org.jmca.runtime.ending.OwnedJvm;
import org.jmca.runtime.ending.SharedJvm;
import org.jmca.runtime.inspect.Inspection;
import org.jmca.runtime.io.OpenFiles;
import org.jmca.runtime.osc.Windows;
import org.jmca.runtime.progress.CallClock;
import org.jmca.runtime.progress.TimedProgress;
import org.jmca.runtime.progress.Uninterruptible;
import org.jmca.runtime.report.Reporter;
import org.jmca.runtime.route.Launcher;
import org.jmca.runtime.swap.Swaps;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.Departures;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.LaunchProtocol;
import org.jspecify.annotations.Nullable;

/** One rank of a job, from Init to Finalize. All that it opens closes in reverse. */
public final class Rank implements AutoCloseable {
  /** Every framework that a rank may open, for tools. */
  public static final List<Framework<?>> FRAMEWORKS =
      List.of(
          PtlComponent.FRAMEWORK,
          BtlComponent.FRAMEWORK,
          PmlComponent.FRAMEWORK,
          CollComponent.FRAMEWORK,
          IoComponent.FRAMEWORK,
          OscComponent.FRAMEWORK);

  private final Scope scope = new Scope("the rank");
  private final AtomicBoolean closed = new AtomicBoolean();
  private final CallingThreads callers = new CallingThreads();
  private final Ending ending;
  private final DeferredClose deferredClose;
  private final Container container;
  private final Mca mca;
  private final Launcher launcher;
  private final Swaps swaps;
  private final @Nullable Reporter reporter;
  private final Scope messaging;
  private final RankCore core;
  private final Messages messages;
  private final BufferedSends bufferedSends;
  private final CollSelector collSelector;
  private final Windows windows;
  private final Communicators communicators;
  private final OpenFiles files;
  private final Dynamics dynamics;
  private final Farewell farewell;
  private final Inspection inspection;
  private final boolean underJmcaRun;
  // Until the job is known there is nobody to share a warning with.
  private volatile Predicate<String> isNewWarning = _ -> true;

  private Rank(RankOptions options, Thread caller) throws IOException {
    ending = options.ownsJvm() ? new OwnedJvm(caller, callers) : new SharedJvm();
    deferredClose = new DeferredClose(ending, this::close);
    underJmcaRun =
        options.ownsJvm() && options.environment().containsKey(LaunchProtocol.PORT_VARIABLE);
    boolean linked = false;
    try {
      Container given = options.container();
      container =
          given != null
              ? given
              : scope.own(Container.embedded(options.sources(), containerFolder(options)));
      mca = scope.own(container.newRank(options.sources(), warning -> isNewWarning.test(warning)));
      try (Scope linking = new Scope("the rank's linking")) {
        mca.holdWarnings(linking);
        launcher = link(options);
        linked = true;
        isNewWarning = new JobWarnings(job().folder());
      }

      Context mpi = mca.context("mpi");
      RankParams.register(mpi);
      messaging = scope.child("the rank's messaging");
      core = new RankCore(mca, launcher, ending, messaging);
      core.progress().waits().setFirstCaller(caller);
      core.service().whenIdle(ending::keepWatch);
      if (ending instanceof SharedJvm shared) {
        shared.onFailure(core.progress()::fail);
      }
      messages = new Messages(core);
      bufferedSends = new BufferedSends(messages);
      collSelector = messaging.own(new CollSelector(mca, core));
      communicators = messaging.own(new Communicators(core, collSelector, core.joins()));
      files = new OpenFiles(mca, core, messages, messaging);
      // So that a bad coll setting fails Init, and not some later call.
      communicators.world().collectives().selectNow();
      windows = new Windows(mca, core, messaging);
      if (job().rank() == 0) {
        mca.reportParamMistakes();
        ShownParams.show(mca, mpi);
      }
      if (mpi.get(RankParams.PRECONNECT_ALL)) {
        core.connectAll();
      }
      farewell = new Farewell(core, collSelector, launcher, mpi.log());
      inspection = messaging.own(new Inspection(this, core, mpi, farewell::awaitsOthers));
      // Last, so that handlers find the rank whole, and have ended before any of it closes.
      ControlChannel control = messaging.own(core.control());
      swaps = messaging.own(new Swaps(this, ptlQuery(options)));
      dynamics = scope.own(new Dynamics(core, communicators, launcher, ending, options));
      control.start();
      dynamics.meetParent();
      reporter = mpi.get(RankParams.REPORT) ? startReporter() : null;
    } catch (IOException | RuntimeException | LinkageError failure) {
      String shortage = Shortages.ofDescriptors(failure);
      String reason =
          shortage != null
              ? shortage
              : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
      if (linked) {
        ending.abort(1, "failed in MPI.Init: " + reason);
      } else {
        ending.failedToLink(reason);
      }
      try (Scope _ = scope) {
        if (shortage != null) {
          throw new IOException(shortage, failure);
        }
        throw failure;
      }
    }
  }

  /**
   * Returns once every rank of the job has started. A rank that fails after it has reached its
   * launcher ends the job, as the others would wait for it.
   *
   * @throws MpiError with the reason, having closed all that it opened
   */
  public static Rank start(RankOptions options) {
    Thread caller = Thread.currentThread();
    return Uninterruptible.call("jmca-init", () -> open(options, caller));
  }

  private static Rank open(RankOptions options, Thread caller) {
    try {
      return new Rank(options, caller);
    } catch (MpiError failure) {
      throw failure;
    } catch (IOException | RuntimeException failure) {
      throw new MpiError(ErrorClass.OTHER, "Init failed: " + failure.getMessage(), failure);
    }
  }

  public JobInfo job() {
    return launcher.job();
  }

  public boolean ownsJvm() {
    return ending instanceof OwnedJvm;
  }

  public CallingThreads callers() {
    return callers;
  }

  public DeferredClose deferredClose() {
    return deferredClose;
  }

  public Container container() {
    return container;
  }

  public Mca mca() {
    return mca;
  }

  public Swaps swaps() {
    return swaps;
  }

  public Launcher launcher() {
    return launcher;
  }

  public RankCore view() {
    return core;
  }

  public Messages messages() {
    return messages;
  }

  public BufferedSends bufferedSends() {
    return bufferedSends;
  }

  public Windows windows() {
    return windows;
  }

  public Communicators communicators() {
    return communicators;
  }

  public Dynamics dynamics() {
    return dynamics;
  }

  public Inspection inspection() {
    return inspection;
  }

  public OpenFiles files() {
    return files;
  }

  public CollSelector collSelector() {
    return collSelector;
  }

  /**
   * Ends the whole job. It returns only if this rank does not own the JVM; every wait then throws.
   *
   * @param report the rest of a sentence that starts with the rank's name
   */
  public void abort(int status, String report) {
    ending.abort(status, report);
  }

  /**
   * Every rank calls it in a Finalize that leaves the rank open. From then on {@code jmca run} lets
   * the process end without closing it. No other launcher would.
   */
  public void allowLeaving() {
    if (underJmcaRun) {
      farewell.awaitOthers(); // Another rank may still need this one to get out of a collective.
      setMayLeave(true);
    }
  }

  /** The program has called Init again. */
  public void forbidLeaving() {
    if (underJmcaRun) {
      setMayLeave(false);
    }
  }

  private void setMayLeave(boolean may) {
    try {
      Departures.setAllowed(job().folder(), job().rank(), may);
    } catch (IOException e) {
      mca.context("mpi").log().warn("cannot tell jmca run whether this rank has finalized: " + e);
    }
  }

  /** Finalizes: waits for every rank of the job, unless this one has failed, and closes. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try (Scope closing = new Scope("the rank's end")) {
      closing.onClose(() -> Uninterruptible.run("jmca-finalize", scope::close));
      MpiError failure = core.progress().failure();
      if (failure == null) {
        MpiError inFile = files.closeForgotten(mca.context("mpi").log());
        MpiError inWindow = windows.abandonEpochs();
        dynamics.closePorts();
        farewell.run();
        // Only now, so that the other ranks have closed their files too.
        failIfLost(inFile != null ? inFile : inWindow);
        core.control().leaveInOrder();
        if (reporter != null) {
          reporter.finish();
        }
        Uninterruptible.run("jmca-finalize", this::leaveInOrder);
      } else if (ownsJvm() || core.sharedWithThreads() != null) {
        // The program has caught the error, and its launcher would only see it leave.
        ending.abort(1, "could not finalize after this failure: " + failure.detail());
      }
    }
  }

  private void leaveInOrder() {
    // A fault that the guard finds in closing must still fail the job.
    messaging.close();
    launcher.finish();
    ending.finished();
    dynamics.finalized();
  }

  /** An access that has failed with nobody left to tell fails the job. */
  private void failIfLost(@Nullable MpiError loss) {
    if (loss != null) {
      ending.abort(
          loss.errorClass().code(),
          "found in Finalize that an access had failed unnoticed: " + loss.getMessage());
      throw new MpiError(loss.errorClass(), loss.detail(), loss.getCause());
    }
  }

  private Reporter startReporter() {
    CallClock clock = ((TimedProgress) core.progress()).clock();
    Reporter started = messaging.own(new Reporter(job(), mca, swaps, clock));
    started.start();
    ending.beforeHalt(started::save);
    return started;
  }

  private Path containerFolder(RankOptions options) throws IOException {
    return scope.own(ending.using(JobFolders.beforeInit(options.environment()))).folder();
  }

  private static Query<PtlComponent, PtlModule> ptlQuery(RankOptions options) {
    return (ptl, base) ->
        ptl.query(new PtlContext(base, options.environment(), options.launcher()));
  }

  private Launcher link(RankOptions options) throws IOException {
    Components<PtlComponent> ptls = scope.own(mca.open(PtlComponent.FRAMEWORK));
    Launcher link =
        scope.own(
            new Launcher(scope.own(ptls.selectOne("the launcher", ptlQuery(options))), ending));
    ending.watch(link::module, link.job());
    return link;
  }
}
