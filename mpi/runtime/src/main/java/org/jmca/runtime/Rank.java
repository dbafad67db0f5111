package org.jmca.runtime;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Mca;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.base.container.Container;
import org.jmca.base.util.ResourceShortages;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.dynamic.DynamicProcesses;
import org.jmca.runtime.dynamic.NameService;
import org.jmca.runtime.dynamic.PortSetup;
import org.jmca.runtime.dynamic.Spawner;
import org.jmca.runtime.ending.CallingThreads;
import org.jmca.runtime.ending.DeferredClose;
import org.jmca.runtime.ending.JobEnding;
import org.jmca.runtime.ending.OwnedJvm;
import org.jmca.runtime.ending.SharedJvm;
import org.jmca.runtime.fault.FailureDetector;
import org.jmca.runtime.fault.FaultResponse;
import org.jmca.runtime.hook.HookSwap;
import org.jmca.runtime.hook.Hooks;
import org.jmca.runtime.hook.Operations;
import org.jmca.runtime.hook.OtherCallers;
import org.jmca.runtime.hook.RankFigures;
import org.jmca.runtime.hook.RankHookContext;
import org.jmca.runtime.hook.RankWaits;
import org.jmca.runtime.io.OpenFiles;
import org.jmca.runtime.objects.ObjectCollectives;
import org.jmca.runtime.osc.Windows;
import org.jmca.runtime.progress.CallClock;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.ServiceThread;
import org.jmca.runtime.request.BufferedSends;
import org.jmca.runtime.request.Channels;
import org.jmca.runtime.request.Futures;
import org.jmca.runtime.request.Messages;
import org.jmca.runtime.request.ProgramObservers;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.Router;
import org.jmca.runtime.swap.CollSwap;
import org.jmca.runtime.swap.DrainingSwap;
import org.jmca.runtime.swap.JobSwapRule;
import org.jmca.runtime.swap.PtlSwap;
import org.jmca.runtime.swap.Swaps;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.hook.Figures;
import org.jmca.spi.hook.WaitView;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.FinalizedExits;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobWarnings;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.thread.LibraryGroup;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * Assembles one rank of a job, and closes all of that in reverse. It hands its parts to the
 * facades; nothing in the layers below knows of it.
 */
public final class Rank implements AutoCloseable {
  private final Scope scope = new Scope("the rank");
  private final AtomicBoolean closed = new AtomicBoolean();
  private final CallingThreads callers = new CallingThreads();
  private final JobEnding ending;
  private final DeferredClose deferredClose;
  private final Mca mca;
  private final LauncherConnection launcher;
  private final Scope messaging;
  private final MessagingLayers layers;
  private final Messages messages;
  private final Futures futures;
  private final BufferedSends bufferedSends;
  private final Communicators communicators;
  private final OpenFiles files;
  private final Windows windows;
  private final FinalizeProtocol finalizeProtocol;
  private final Swaps swaps;
  private final DynamicProcesses dynamics;
  private final OtherCallers otherCallers;
  private final Hooks hooks;
  private final boolean underJmcaRun;
  private final boolean hasLauncher;
  // Until the job is known there is nobody to share a warning with.
  private volatile BiConsumer<String, Runnable> onceInJob = (_, give) -> give.run();

  private Rank(RankOptions options, Thread caller) throws IOException {
    ending = options.ownsJvm() ? new OwnedJvm(caller, callers) : new SharedJvm();
    deferredClose = new DeferredClose(ending, this::close);
    underJmcaRun =
        options.ownsJvm() && options.environment().containsKey(LaunchProtocol.PORT_VARIABLE);
    boolean linked = false;
    try {
      Container given = options.container();
      Container container =
          given != null
              ? given
              : scope.own(Container.embedded(options.sources(), containerFolder(options)));
      mca = scope.own(container.newMca(options.sources(), this::warnOnce));
      Scope starting = new Scope("the rank's start");
      mca.holdContainerEvents(starting);
      try (Scope linking = new Scope("the rank's linking")) {
        mca.holdWarnings(linking);
        launcher = link(options);
        linked = true;
        hasLauncher =
            !launcher.selection().modules().getLast().instance().identity().answersTo("singleton");
        onceInJob = new JobWarnings(job().folder())::once;
      }

      Context mpi = mca.context("mpi");
      RankParams.register(mpi);
      messaging = scope.child("the rank's messaging");
      Components<CollComponent> colls = starting.own(mca.open(CollComponent.FRAMEWORK));
      CommonCollectives common = new CommonCollectives(launcher, colls);
      layers = new MessagingLayers(mca, launcher, ending, messaging);
      ProgressEngine progress = layers.progress;
      Router router = layers.router;
      progress.waits().setFirstCaller(caller);
      whenIdle(ending::keepWatch);
      if (ending instanceof SharedJvm shared) {
        shared.onFailure(progress::fail);
      }
      messages = new Messages(progress, layers.pml, survivesFailures());
      futures = scope.own(new Futures(progress, job().rank()));
      bufferedSends = new BufferedSends(messages);
      CollSelector collectives =
          messaging.own(new CollSelector(mca, layers.view, layers.pml, layers.faults.faults()));
      common.restrict(collectives);
      communicators = messaging.own(layers.newCommunicators(collectives));
      files = new OpenFiles(mca, progress, layers.pml, messages, layers.control, messaging);
      // So that a bad coll setting fails Init, and not some later call.
      communicators.world().collectives().tableSwitch().selectNow();
      windows = layers.newWindows(mca, messaging);
      if (job().rank() == 0) {
        RankParams.check(mca, mpi);
      }
      if (mpi.get(RankParams.PRECONNECT_ALL)) {
        layers.connectAll();
      }
      finalizeProtocol =
          new FinalizeProtocol(
              self(), progress, layers.pml, router, collectives, launcher, mpi.log());

      Scope ofHooks = messaging.child("the rank's hooks");
      // After the rest, so that handlers have ended before any of it closes.
      ControlChannel control = messaging.own(layers.control);
      swaps =
          messaging.own(
              new Swaps(container, mca, job(), self(), control, router, progress, collectives));
      dynamics = scope.own(openDynamics(options));
      otherCallers =
          new OtherCallers(
              progress.waits(),
              futures,
              finalizeProtocol::awaitsOthers,
              dynamics::isOpenToOthers,
              !ownsJvm() && !isThread());
      hooks = ofHooks.own(new Hooks(mca, viewForHooks(collectives)));
      swaps.follow(swapRules(options, collectives));
      start(mpi, caller);
      starting.close();
    } catch (IOException | RuntimeException | LinkageError failure) {
      String shortage = ResourceShortages.ofDescriptors(failure);
      reportFailedStart(shortage != null ? shortage : describe(failure), linked);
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

  private void warnOnce(String warning, Runnable give) {
    onceInJob.accept(warning, give);
  }

  private static String describe(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }

  private void reportFailedStart(String reason, boolean linked) {
    if (linked) {
      ending.abort(1, "failed in MPI.Init: " + reason);
    } else {
      ending.failedToLink(reason);
    }
  }

  private static Rank open(RankOptions options, Thread caller) {
    try {
      return new Rank(options, caller);
    } catch (MpiError failure) {
      throw failure;
    } catch (IOException | RuntimeException failure) {
      throw new MpiError(
          ErrorClass.OTHER,
          "Init failed: " + requireNonNullElse(failure.getMessage(), failure),
          failure);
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

  public Mca mca() {
    return mca;
  }

  public Swaps swaps() {
    return swaps;
  }

  public Peer self() {
    return layers.peers.self();
  }

  public ProgressEngine progress() {
    return layers.progress;
  }

  public Channels channels() {
    return layers.pml.channels();
  }

  public ProgramObservers observers() {
    return layers.pml.observers();
  }

  /**
   * One collective call on objects. {@code loaders} are null for those of the thread that finishes
   * it.
   */
  public <T> ObjectCollectives<T> objectCollectives(
      OpenCommunicator comm, @Nullable List<ClassLoader> loaders) {
    return new ObjectCollectives<>(layers.pml, layers.progress, comm, loaders);
  }

  /** False for a job of one that nothing has started. */
  public boolean hasLauncher() {
    return hasLauncher;
  }

  /** See {@link Hooks#mainReturned}. */
  public void mainHasReturned(Thread main, Predicate<Thread> keepsAlive) {
    hooks.mainReturned(main, keepsAlive);
  }

  /** See {@link ServiceThread#whenIdle}. */
  public void whenIdle(Runnable action) {
    layers.service.whenIdle(action);
  }

  /** Whether the job goes on when a rank dies. */
  public boolean survivesFailures() {
    return layers.lost.areSurvived();
  }

  public FaultResponse faults() {
    return layers.faults;
  }

  public Messages messages() {
    return messages;
  }

  public Futures futures() {
    return futures;
  }

  public OtherCallers otherCallers() {
    return otherCallers;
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

  public DynamicProcesses dynamics() {
    return dynamics;
  }

  public OpenFiles files() {
    return files;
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
      finalizeProtocol
          .awaitOthers(); // Another rank may still need this one to get out of a collective.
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
      FinalizedExits.setAllowed(job().folder(), job().rank(), may);
    } catch (IOException e) {
      mca.context("mpi").log().warn("cannot tell jmca run whether this rank has finalized: " + e);
    }
  }

  /** Whether a container has stopped its ptl, so that it cannot finalize. */
  public boolean lacksPtl() {
    return launcher.absence() != null;
  }

  /** What each rank of the job is doing, as {@code jmca ctl status} shows it. */
  public String status() {
    return hooks.status(false);
  }

  /** Finalizes: waits for every rank of the job, unless this one has failed, and closes. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    layers.progress.callFor(null);
    try (Scope closing = new Scope("the rank's end")) {
      closing.onClose(() -> Uninterruptible.run("jmca-finalize", scope::close));
      MpiError failure = layers.progress.failure();
      if (failure == null) {
        MpiError inFile = files.closeForgotten(mca.context("mpi").log());
        MpiError inWindow = windows.abandonEpochs();
        dynamics.closePorts();
        layers.joinedFinalize.run();
        finalizeProtocol.run(communicators::finalizing);
        // Only now, so that the other ranks have closed their files too.
        failIfLost(inFile != null ? inFile : inWindow);
        layers.control.leaveInOrder();
        hooks.finalizing();
        Uninterruptible.run("jmca-finalize", this::leaveInOrder);
      } else if (ownsJvm() || isThread()) {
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
      throw loss.again();
    }
  }

  private boolean isThread() {
    return layers.view.sharedWithThreads() != null;
  }

  private DynamicProcesses openDynamics(RankOptions options) {
    Map<String, String> environment = new HashMap<>(options.environment());
    boolean launcherAdopts = underJmcaRun && survivesFailures();
    environment.put(LaunchProtocol.ADOPTION_VARIABLE, Boolean.toString(launcherAdopts));
    Query<PlmComponent, PlmModule> query =
        (plm, base) ->
            plm.query(new PlmContext(base, environment, options.sources().installation()));
    return new DynamicProcesses(
        new PortSetup(layers.listening, layers.progress, layers.joins, layers.pml::protocol),
        communicators,
        new NameService(job(), layers.control, layers.progress, environment),
        new Spawner(mca, query, launcher, ending, launcherAdopts),
        environment.get(LaunchProtocol.PARENT_VARIABLE));
  }

  private RankHookContext.Shared viewForHooks(CollSelector collectives) {
    Operations operations =
        new Operations(layers.pml, layers.router, collectives, windows, swaps::isChanging);
    WaitView waits =
        new RankWaits(
            layers.progress,
            operations,
            otherCallers,
            communicators,
            files,
            layers.peers,
            deferredClose);
    Figures figures = new RankFigures(layers.progress.clock(), mca, swaps);
    return new RankHookContext.Shared(
        job(), layers.view, waits, figures, layers.control, layers.progress, ending);
  }

  private List<JobSwapRule> swapRules(RankOptions options, CollSelector collectives) {
    List<JobSwapRule> rules = new ArrayList<>(layers.swapRules);
    rules.addFirst(
        new PtlSwap.Rule(
            scope.own(mca.open(PtlComponent.FRAMEWORK)),
            ptlQuery(options),
            launcher,
            layers.peers,
            layers.lost));
    rules.add(new CollSwap.Rule(collectives));
    rules.add(new DrainingSwap.Rule(IoComponent.FRAMEWORK));
    rules.add(new DrainingSwap.Rule(OscComponent.FRAMEWORK));
    rules.add(new DrainingSwap.Rule(PlmComponent.FRAMEWORK));
    rules.add(new HookSwap.Rule(hooks));
    return rules;
  }

  /** The end of Init, when the rank is whole. */
  private void start(Context mpi, Thread caller) {
    restartClock();
    hooks.openIfWanted(mpi);
    ending.beforeHalt(hooks::beforeHalt);
    if (ownsJvm()) {
      Thread main = LibraryGroup.mainThreadOr(caller);
      layers.service.executeAfter(main, () -> mainHasReturned(main, each -> !each.isDaemon()));
    }
    layers.control.start();
    dynamics.meetParent();
    if (survivesFailures()) {
      beginToSurvive(mpi);
    }
    restartClock();
  }

  private void beginToSurvive(Context mpi) {
    if (communicators.world().collectives().tableSwitch().tables().getLast().agreeing() == null) {
      throw new MpiError(ErrorClass.OTHER, "mpi_ft_enable needs coll/ftagree, which is not in use");
    }
    finalizeProtocol.meetThrough(
        FailureDetector.start(launcher, layers.lost, layers.control, mpi.log()));
    ending.surviveFailures();
  }

  /** What Init has done is not the program's time. */
  private void restartClock() {
    CallClock clock = layers.progress.clock();
    if (clock != null) {
      clock.start();
    }
  }

  private Path containerFolder(RankOptions options) throws IOException {
    return scope.own(ending.using(JobFolders.beforeInit(options.environment()))).folder();
  }

  private static Query<PtlComponent, PtlModule> ptlQuery(RankOptions options) {
    return (ptl, base) ->
        ptl.query(new PtlContext(base, options.environment(), options.launcher()));
  }

  private LauncherConnection link(RankOptions options) throws IOException {
    Components<PtlComponent> ptls = scope.own(mca.open(PtlComponent.FRAMEWORK));
    LauncherConnection link =
        scope.own(
            new LauncherConnection(
                scope.own(ptls.selectOne("the launcher", ptlQuery(options))), ending));
    ending.watch(link::module, link.job());
    return link;
  }
}
