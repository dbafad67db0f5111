package org.jmca.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentMap;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Mca;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Listening;
import org.jmca.runtime.ending.Ending;
import org.jmca.runtime.joined.Cards;
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.joined.Leave;
import org.jmca.runtime.joined.Partings;
import org.jmca.runtime.progress.Backoff;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.ServiceThread;
import org.jmca.runtime.progress.Sleepers;
import org.jmca.runtime.progress.TimedProgress;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.HostWatch;
import org.jmca.runtime.route.Launcher;
import org.jmca.runtime.route.PeerBells;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Communicator;
import org.jmca.spi.Doorbell;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.PartingListener;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.RankContext;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.CpuCensus;
import org.jmca.support.SharedFileServer;
import org.jspecify.annotations.Nullable;

/** The layers that move a rank's messages: progress, transports, routes and the pml. */
public final class RankCore implements RankView {
  private static final int PML_TAGS = 16;

  private static final String DOORBELL_KEY = "runtime/doorbell/";

  private final JobInfo job;
  private final Peers peers;
  private final Sleepers sleepers;
  private final @Nullable ConcurrentMap<String, Object> sharedWithThreads;
  private final ProgressEngine progress;
  private final ServiceThread service;
  private final Listening listening;
  private final ControlChannel control;
  private final Router router;
  private final Joins joins;
  private final Cards cards;
  private final Leave leave;
  private final Ending ending;
  private final Observation observation;
  private final Channels channels;
  private final boolean listensToOtherHosts;
  private final boolean ownCore;
  private volatile @Nullable Selection<PmlModule> pmlSelection;
  private volatile String pmlProtocol;
  private PmlModule pml;

  /** Opens them into the scope, and returns once every rank of the job has. */
  RankCore(Mca mca, Launcher launcher, Ending ending, Scope scope) throws IOException {
    Context params = mca.context("mpi");
    this.ending = ending;
    job = launcher.job();
    peers = new Peers(launcher, guest -> cards().fetch(guest));
    listensToOtherHosts = job.spansHosts() || params.get(RankParams.JOIN_OTHER_HOSTS);
    sharedWithThreads = launcher.module().sharedWithThreads();
    if (sharedWithThreads == null) {
      sleepers = new Sleepers(scope, RankParams.sharedMemory(), job.folder());
    } else {
      sleepers = new Sleepers();
      sharedWithThreads.put(DOORBELL_KEY + job.rank(), (Doorbell) sleepers::ringFromThread);
    }
    boolean isProcess = sharedWithThreads == null;
    CpuCensus cpus =
        isProcess ? new CpuCensus(localSize(), job.folder()) : new CpuCensus(localSize());
    SharedFileServer files = scope.own(new SharedFileServer(job.folder()));
    if (isProcess && localSize() > 1) {
      files.start();
    }
    Backoff backoff = Backoff.SHARED_CORE;
    progress =
        params.get(RankParams.REPORT)
            ? TimedProgress.of(sleepers, backoff)
            : new ProgressEngine(sleepers, backoff);
    observation = new Observation(progress);
    service = new ServiceThread("jmca-service-" + job.rank(), progress);
    // The hosts of threads are only pretended.
    listening = RankParams.listening(params, job.spansHosts() && sharedWithThreads == null);
    control =
        new ControlChannel(
            job,
            rank -> peers.card(peers.get(rank)).control(),
            peers.guests(),
            listening,
            scope,
            params.log());

    Components<BtlComponent> btls = scope.own(mca.open(BtlComponent.FRAMEWORK));
    PeerBells bells = scope.own(new PeerBells(peers, service, progress, btls.context()));
    router = new Router(peers, progress, service, bells, btls.context().log());
    channels = new Channels(progress, this::pml);
    scope.own(router.onParting(channels));
    cards = new Cards(peers, router, control, progress);
    Partings partings =
        new Partings(
            peers, router, cards, control, progress, () -> pmlSelection == null ? null : pml());
    joins = new Joins(peers, control, progress, files, partings);
    leave = new Leave(peers, router, control, progress, partings, () -> pml().pending());
    router.useTransports(
        scope.own(btls.selectAll("transports", (btl, base) -> btl.query(context(base)))).modules());
    Components<PmlComponent> pmls = scope.own(mca.open(PmlComponent.FRAMEWORK));
    Selection<PmlModule> chosen =
        scope.own(pmls.selectOne("messages", (candidate, base) -> candidate.query(context(base))));
    pmlSelection = chosen;
    pmlProtocol = protocolOf(chosen);
    pml = chosen.module();
    observation.follow(chosen);

    peers.exchange(card());
    ownCore = chooseBackoff(params, cpus);
    launcher.learnHosts();
    checkPmlAgainstFirstRank();
    scope.onClose(this::stop);
    scope.own(partings);
    start();
    scope.own(service).start();
    HostWatch.start(job, peers, router, progress);
  }

  public JobInfo job() {
    return job;
  }

  public Peers peers() {
    return peers;
  }

  public Router router() {
    return router;
  }

  public ControlChannel control() {
    return control;
  }

  public Observation observation() {
    return observation;
  }

  public Joins joins() {
    return joins;
  }

  public Cards cards() {
    return cards;
  }

  @Override
  public boolean dependsOn(Peer peer) {
    return router.dependsOn(peer);
  }

  @Override
  public AutoCloseable onParting(PartingListener listener) {
    return router.onParting(listener);
  }

  Leave leave() {
    return leave;
  }

  @Override
  public boolean listensToOtherHosts() {
    return listensToOtherHosts;
  }

  public Listening listening() {
    return listening;
  }

  public ServiceThread service() {
    return service;
  }

  /** Null while the runtime keeps the pml's state for a successor. */
  public @Nullable Selection<PmlModule> pmlSelection() {
    return pmlSelection;
  }

  /** What this rank's pml speaks, or spoke last. */
  public String pmlProtocol() {
    return pmlProtocol;
  }

  /** Wrappers do not count: the innermost module is the one that talks. */
  public static String protocolOf(Selection<PmlModule> layers) {
    return Card.protocol(layers.modules().getLast().instance().identity());
  }

  /** Under the lock: directs calls and fragments to another module. */
  public void usePml(@Nullable Selection<PmlModule> selection, PmlModule module) {
    pmlSelection = selection;
    pmlProtocol = selection == null ? pmlProtocol : protocolOf(selection);
    pml = module;
    channels.unbind();
    observation.follow(selection);
    router.handle(0, PML_TAGS, module);
  }

  /** This rank's card as it is now. */
  public Card card() {
    return new Card(
        pmlProtocol, control.address(), sleepers.address(), Router.addresses(router.transports()));
  }

  public RankContext context(Context base) {
    return new RankContext(base, this);
  }

  @Override
  public Peer self() {
    return peers.self();
  }

  @Override
  public int worldSize() {
    return job.size();
  }

  @Override
  public int localSize() {
    return job.localRanks().size();
  }

  @Override
  public boolean hasOwnCore() {
    return ownCore;
  }

  @Override
  public Path jobFolder() {
    return job.folder();
  }

  @Override
  public byte[] secret(PeerId peer) {
    return peers.secret(peer).getBytes(UTF_8);
  }

  @Override
  public ProgressEngine progress() {
    return progress;
  }

  @Override
  public Peer peer(int index) {
    return peers.get(index);
  }

  @Override
  public PeerRoute route(int peerIndex) {
    return router.route(peerIndex);
  }

  @Override
  public PeerRoute route(PeerId peer) {
    return router.route(peers.indexOf(peer));
  }

  @Override
  public Doorbell doorbell(int peerIndex) {
    return sharedWithThreads != null
            && sharedWithThreads.get(DOORBELL_KEY + peerIndex) instanceof Doorbell ofThread
        ? ofThread
        : router.doorbell(peerIndex);
  }

  @Override
  public @Nullable ConcurrentMap<String, Object> sharedWithThreads() {
    return sharedWithThreads;
  }

  @Override
  public PmlModule pml() {
    return pml;
  }

  @Override
  public Channel channel(Communicator comm, int rank) {
    return channels.of(comm, rank);
  }

  public Channels channels() {
    return channels;
  }

  @Override
  public void abort(MpiError mistake) {
    progress.fail(mistake);
    ending.abort(mistake.errorClass().code(), "found a mistake: " + mistake.detail());
  }

  void connectAll() {
    progress.lock();
    try {
      for (int peer = 0; peer < job.size(); peer++) {
        progress.await(route(peer)::isOpen);
      }
    } finally {
      progress.unlock();
    }
  }

  private boolean chooseBackoff(Context params, CpuCensus cpus) {
    Backoff backoff = RankParams.backoff(params, cpus.hasOwnCore());
    progress.useBackoff(backoff);
    boolean spins = backoff.spins() > 0;
    if (params.log().isInfoEnabled()) {
      params.log().info(self() + (spins ? " spins" : " yields its core") + " while it waits");
    }
    return spins;
  }

  private void checkPmlAgainstFirstRank() {
    String own = peers.card(self()).pml();
    String first = peers.card(peers.get(0)).pml();
    if (!own.equals(first)) {
      throw new MpiError(
          ErrorClass.OTHER, "%s chose %s, but rank 0 chose %s".formatted(self(), own, first));
    }
  }

  private void start() {
    progress.lock();
    try {
      router.handle(0, PML_TAGS, pml);
      for (Selected<BtlModule> transport : router.transports()) {
        transport.module().start();
      }
    } finally {
      progress.unlock();
    }
  }

  /** After this no thread enters a module, so that their scopes can close. */
  private void stop() {
    progress.fail(new MpiError(ErrorClass.OTHER, "MPI is finalized"));
    progress.lock();
    try {
      router.pause(true);
      channels.unbind();
      pml.handOver();
      for (Selected<BtlModule> transport : router.transports()) {
        transport.module().stop();
      }
    } finally {
      progress.unlock();
    }
  }
}
