package org.jmca.runtime.coll;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.NotAvailableException;
import org.jmca.base.Query;
import org.jmca.runtime.fault.Faults;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.pml.ActivePml;
import org.jspecify.annotations.Nullable;

/** One rank's coll framework. */
public final class CollSelector implements AutoCloseable {
  /** Jobs differ in their components and settings, so between jobs only these are chosen. */
  private static final Set<String> IN_EVERY_JOB = Set.of("basic", "ftagree", "inter", "self");

  final RankView rank;

  private final Engine engine;
  private final Components<CollComponent> components;
  private final Set<TableSwitch> live = ConcurrentHashMap.newKeySet();
  private final Queue<Table> drained = new ConcurrentLinkedQueue<>();

  private volatile @Nullable BiPredicate<Identity, Communicator> shared;
  private volatile @Nullable MissingComponent absence;
  private volatile boolean worldIsVacant;

  // Under this monitor.
  private boolean holding;
  private long balance;

  /**
   * This rank's communicators at one moment.
   *
   * @param balance adds up to zero over the job exactly if every communicator that one member has
   *     made has been made by all, whether or not they have freed it since
   */
  public record Census(List<TableSwitch> communicators, long balance) {}

  /** Opens the framework. */
  public CollSelector(Mca mca, RankView rank, ActivePml pml, Faults faults) {
    this.rank = rank;

    this.components = mca.open(CollComponent.FRAMEWORK);
    this.engine = new Engine(rank, pml, faults, components.context());
  }

  /** A new communicator's collectives. Modules are chosen when they are first needed. */
  public synchronized Collectives select(Communicator comm) {
    TableSwitch tables = new TableSwitch(this, comm, holding);
    live.add(tables);
    balance += shareOfBalance(comm);
    return new Collectives(tables, engine, rank.progress());
  }

  /** Each member takes away what the next adds, and so do the first members of two groups. */
  public long shareOfBalance(Communicator comm) {
    if (spansJobs(comm)) {
      return 0;
    }
    long own = mark(comm, comm.local().peer(comm.rank()));
    long share = own - mark(comm, comm.local().peer((comm.rank() + 1) % comm.size()));
    boolean leads = comm.isInter() && comm.rank() == 0;
    return leads ? share + 3 * (own - mark(comm, comm.remote().peer(0))) : share;
  }

  /** Whether the job goes on when a rank dies. */
  public boolean survivesFailures() {
    return rank.survivesFailures();
  }

  /** Whether a rank has died or a communicator has been revoked, as far as this rank knows. */
  public boolean hasMetFault() {
    return engine.faults.any();
  }

  /** Outside the lock: whether it is revoked or has a dead member. */
  public boolean isTroubled(Communicator comm) {
    rank.progress().lock();
    try {
      return engine.faults.isTroubled(comm);
    } finally {
      rank.progress().unlock();
    }
  }

  /** Under the lock, after a revocation: sends each communicator's next call the general way. */
  public void unbindAll() {
    live.forEach(tables -> tables.settled = null);
  }

  /** Under the lock: the agreements that are under way. */
  public List<AgreementRequest> unfinishedAgreements() {
    return live.stream().flatMap(tables -> tables.agreements.stream()).toList();
  }

  /** Whether some of its members belong to another job. */
  public boolean spansJobs(Communicator comm) {
    for (Members group : List.of(comm.local(), comm.remote())) {
      for (int member = 0; member < group.size(); member++) {
        if (group.peer(member) >= rank.worldSize()) {
          return true;
        }
      }
    }
    return false;
  }

  /** From now until {@link #admitNew}, a new communicator is held from its first call. */
  public synchronized Census holdNew() {
    holding = true;
    return new Census(communicators(), balance);
  }

  /** Returns every communicator that may still be held, for the caller to let go. */
  public synchronized List<TableSwitch> admitNew() {
    holding = false;
    return communicators();
  }

  /**
   * Says how later communicators choose.
   *
   * @param onAllMembers whether every member has the component; null if every rank has them all
   * @param missing what a communicator that lacks a provider may wait for
   * @param vacantWorld whether the world is waiting for it
   */
  public void chooseBy(
      @Nullable BiPredicate<Identity, Communicator> onAllMembers,
      @Nullable MissingComponent missing,
      boolean vacantWorld) {
    shared = onAllMembers;
    absence = missing;
    worldIsVacant = vacantWorld;
  }

  /**
   * Whether a new communicator waits with the world, whatever modules there are. A side of one rank
   * would find some where the other side finds none, and begin calls that no switch could complete.
   */
  public boolean waitsWithWorld(Communicator comm) {
    return worldIsVacant && comm.isInter() && !spansJobs(comm);
  }

  @Nullable MissingComponent absence() {
    return absence;
  }

  Table chooseAmongOpen(Communicator comm) {
    BiPredicate<Identity, Communicator> onAllMembers =
        spansJobs(comm) ? (component, _) -> IN_EVERY_JOB.contains(component.name()) : shared;
    if (onAllMembers == null) {
      return choose(comm, null, false);
    }
    return prepare(
        comm,
        components.instances().stream()
            .filter(instance -> instance.state() == ComponentState.OPEN)
            .filter(instance -> onAllMembers.test(instance.identity(), comm))
            .toList());
  }

  private static long mark(Communicator comm, int peer) {
    return new SplittableRandom(comm.id() * 0xD1342543DE82EF95L + peer).nextLong();
  }

  public Components<CollComponent> components() {
    return components;
  }

  /** Those of every communicator that is open, or still has calls or persistent requests. */
  public List<TableSwitch> communicators() {
    return List.copyOf(live);
  }

  /** Under the lock: the non-blocking collectives that are under way or wait for a module. */
  public List<CollRequest> unfinished() {
    return Stream.concat(
            engine.active().stream(), live.stream().flatMap(each -> each.queued().stream()))
        .toList();
  }

  /**
   * Chooses modules for {@link TableSwitch#switchAt}, among some open or standby instances.
   *
   * @throws MpiError if a function is left without a provider, or a parameter is bad
   */
  public Table prepare(Communicator comm, List<Instance<CollComponent>> among) {
    return choose(comm, among, false);
  }

  /** Closes the modules whose last call has completed. Threads that wait do so too. */
  public void closeDrained() {
    for (Table table = drained.poll(); table != null; table = drained.poll()) {
      table.close();
    }
  }

  /** Closes every module, and gives back the reference to the framework. */
  @Override
  public void close() {
    engine.stop();
    live.clear();
    closeDrained();
    components.close();
  }

  Table choose(Communicator comm, @Nullable List<Instance<CollComponent>> among, boolean team) {
    Query<CollComponent, CollModule> query =
        (component, base) ->
            component.query(
                new CollContext(base, rank, comm, team, members -> team(base, members, among)));
    String subject = comm.toString();
    try {
      return new Table(
          comm,
          among == null
              ? components.selectAll(subject, query)
              : components.selectAll(subject, among, query));
    } catch (McaException failure) {
      throw new MpiError(ErrorClass.OTHER, String.valueOf(failure.getMessage()), failure);
    }
  }

  private Table team(
      Context owner, Communicator members, @Nullable List<Instance<CollComponent>> among) {
    try {
      return owner.scope().own(choose(members, among, true));
    } catch (MpiError unprovided) {
      // It is no fault of the component that asked, which declines and is asked again later.
      throw new NotAvailableException(
          "for its team, "
              + unprovided.detail().lines().findFirst().orElseThrow().replaceFirst(":$", ""));
    }
  }

  /** Under the lock, where no module may close. */
  void retire(Table table) {
    drained.add(table);
  }

  void forget(TableSwitch tables) {
    live.remove(tables);
  }
}
