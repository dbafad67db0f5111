package org.jmca.runtime;

import java.io.IOException;
import java.util.List;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Log;
import org.jmca.base.Mca;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ListenSettings;
import org.jmca.runtime.ending.JobEnding;
import org.jmca.runtime.fault.FaultResponse;
import org.jmca.runtime.joined.Disconnects;
import org.jmca.runtime.joined.GuestCards;
import org.jmca.runtime.joined.JoinedFinalize;
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.osc.Windows;
import org.jmca.runtime.progress.Backoff;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.ServiceThread;
import org.jmca.runtime.progress.SleepingThreads;
import org.jmca.runtime.progress.TimedProgress;
import org.jmca.runtime.request.PmlSlot;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.HostWatch;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.LocalRank;
import org.jmca.runtime.route.LostPeers;
import org.jmca.runtime.route.PeerDoorbells;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.runtime.route.TransportChoice;
import org.jmca.runtime.route.TransportLeases;
import org.jmca.runtime.swap.BtlSwap;
import org.jmca.runtime.swap.JobSwapRule;
import org.jmca.runtime.swap.PmlSwap;
import org.jmca.runtime.swap.Quiescence;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.linux.CpuCensus;
import org.jmca.support.linux.SharedFileServer;

/** Assembles the layers that move a rank's messages: progress, transports, routes and the pml. */
final class MessagingLayers {
  final ProgressEngine progress;
  final ServiceThread service;
  final ListenSettings listening;
  final ControlChannel control;
  final Peers peers;
  final Router router;
  final TransportLeases leases;
  final LocalRank view;
  final LostPeers lost;
  final PmlSlot pml;
  final FaultResponse faults;
  final Joins joins;
  final JoinedFinalize joinedFinalize;

  final List<JobSwapRule> swapRules;
  private final GuestCards guestCards;

  /** Opens them into the scope, and returns once every rank of the job has. */
  MessagingLayers(Mca mca, LauncherConnection launcher, JobEnding ending, Scope scope)
      throws IOException {
    Context params = mca.context("mpi");
    JobInfo job = launcher.job();
    int localSize = job.localRanks().size();
    boolean isProcess = launcher.module().sharedWithThreads() == null;
    peers = new Peers(launcher, this::fetchCard);
    SleepingThreads sleepers =
        isProcess
            ? new SleepingThreads(scope, RankParams.sharedMemory(), job.folder())
            : new SleepingThreads();
    CpuCensus cpus = isProcess ? new CpuCensus(localSize, job.folder()) : new CpuCensus(localSize);
    SharedFileServer files = scope.own(new SharedFileServer(job.folder()));
    if (isProcess && localSize > 1) {
      files.start();
    }
    progress =
        params.get(HookComponent.REPORT)
            ? TimedProgress.of(sleepers, Backoff.SHARED_CORE)
            : new ProgressEngine(sleepers, Backoff.SHARED_CORE);
    service = new ServiceThread("jmca-service-" + job.rank(), progress);
    lost = new LostPeers(job, progress, params.get(RankParams.FT_ENABLE));
    // The hosts of threads are only pretended.
    listening = RankParams.listening(mca, params, job.spansHosts() && isProcess);
    control =
        new ControlChannel(
            job,
            rank -> peers.card(peers.get(rank)).control(),
            peers.guests(),
            listening,
            lost.areSurvived() || job.localRanks().getFirst() == job.rank(),
            scope,
            params.log());

    Components<BtlComponent> btls = scope.own(mca.open(BtlComponent.FRAMEWORK));
    PeerDoorbells bells = scope.own(new PeerDoorbells(peers, service, progress, btls.context()));
    router = new Router(peers, lost, progress, service, bells, btls.context().log());
    leases = new TransportLeases(peers, router);
    boolean listensToOtherHosts = job.spansHosts() || params.get(RankParams.JOIN_OTHER_HOSTS);
    view = new LocalRank(launcher, peers, router, progress, ending, listensToOtherHosts);
    view.offerToThreads(sleepers::ringFromThread);
    Query<BtlComponent, BtlModule> btlQuery =
        (btl, base) -> btl.query(new BtlContext(base, view, router));
    router.useTransports(scope.own(btls.selectAll("transports", btlQuery)).modules());

    Components<PmlComponent> pmls = scope.own(mca.open(PmlComponent.FRAMEWORK));
    Query<PmlComponent, PmlModule> pmlQuery =
        (candidate, base) -> candidate.query(new PmlContext(base, view, router));
    pml = new PmlSlot(scope.own(pmls.selectOne("messages", pmlQuery)), progress, router);
    scope.own(router.onParting(pml.channels()));
    faults = new FaultResponse(peers, router, pml, progress);

    guestCards = new GuestCards(peers, router, control, progress);
    Disconnects disconnects =
        new Disconnects(
            peers,
            router,
            guestCards,
            control,
            progress,
            () -> pml.selection() == null ? null : pml.module());
    joins = new Joins(peers, lost, control, progress, files, disconnects);
    joinedFinalize =
        new JoinedFinalize(
            peers, router, control, progress, disconnects, () -> pml.module().pending());
    Quiescence quiescence = new Quiescence(router, progress, service);
    swapRules =
        List.of(
            new BtlSwap.Rule(btls, btlQuery, peers, pml, guestCards, leases, quiescence),
            new PmlSwap.Rule(pmls, pmlQuery, pml, joins, quiescence));

    peers.exchange(
        new Card(
            pml.protocol(),
            lost.areSurvived(),
            control.address(),
            sleepers.address(),
            TransportChoice.addresses(router.transports())));
    chooseBackoff(params, cpus);
    launcher.learnHosts();
    checkAgainstFirstRank();
    scope.onClose(this::stop);
    scope.own(disconnects);
    progress.runFirst(() -> router.transports().forEach(transport -> transport.module().start()));
    scope.own(service).start();
    watchHosts(job, isProcess, params.log());
  }

  private void watchHosts(JobInfo job, boolean isProcess, Log log) {
    HostWatch.start(job, peers, router, progress);
    if (lost.areSurvived()) {
      lost.afterLoss(control::cutOff);
      lost.afterLoss(_ -> HostWatch.start(job, peers, router, progress));
    }
    if (job.spansHosts() && isProcess && ModuleLayer.boot().findModule("jdk.net").isEmpty()) {
      log.warn(
          "a host that dies may go unnoticed for hours; give java --add-modules jdk.net, or use jmca java");
    }
  }

  Communicators newCommunicators(CollSelector collectives) {
    return new Communicators(view, progress, router, pml, faults, collectives, joins);
  }

  Windows newWindows(Mca mca, Scope scope) {
    return new Windows(mca, view, progress, router, leases, service, joins, scope);
  }

  void connectAll() {
    progress.lock();
    try {
      for (int peer = 0; peer < view.worldSize(); peer++) {
        progress.await(router.route(peer)::isOpen);
      }
    } finally {
      progress.unlock();
    }
  }

  private Card fetchCard(Peer guest) {
    return guestCards.fetch(guest);
  }

  private void chooseBackoff(Context params, CpuCensus cpus) {
    Backoff backoff = RankParams.backoff(params, cpus.hasOwnCore());
    progress.useBackoff(backoff);
    boolean spins = backoff.spins() > 0;
    view.setOwnCore(spins);
    if (params.log().isInfoEnabled()) {
      params.log().info(peers.self() + (spins ? " spins" : " yields its core") + " while it waits");
    }
  }

  private void checkAgainstFirstRank() {
    Card card = peers.card(peers.get(0));
    if (card.survives() != lost.areSurvived()) {
      throw new MpiError(
          ErrorClass.OTHER, peers.self() + " and rank 0 have different values of mpi_ft_enable");
    }
    String first = card.pml();
    if (!pml.protocol().equals(first)) {
      throw new MpiError(
          ErrorClass.OTHER,
          "%s chose %s, but rank 0 chose %s".formatted(peers.self(), pml.protocol(), first));
    }
  }

  /** After this no thread enters a module, so that their scopes can close. */
  private void stop() {
    progress.fail(new MpiError(ErrorClass.OTHER, "MPI is finalized"));
    progress.runFirst(
        () -> {
          router.pause(true);
          pml.stop();
          router.transports().forEach(transport -> transport.module().stop());
        });
  }
}
