package org.jmca.runtime.coll;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Query;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jspecify.annotations.Nullable;

/** One rank's coll framework. */
public final class CollSelector implements AutoCloseable {
  final RankView rank;
  final Engine engine;
  private final Components<CollComponent> components;
  private final Set<Collectives> live = ConcurrentHashMap.newKeySet();
  private final Queue<Table> drained = new ConcurrentLinkedQueue<>();

  /** Opens the framework. */
  public CollSelector(Mca mca, RankView rank) {
    this.rank = rank;
    this.components = mca.open(CollComponent.FRAMEWORK);
    this.engine = new Engine(rank, components.context());
  }

  /** A new communicator's collectives. Modules are chosen when they are first needed. */
  public Collectives select(Communicator comm) {
    Collectives collectives = new Collectives(this, comm);
    live.add(collectives);
    return collectives;
  }

  public Components<CollComponent> components() {
    return components;
  }

  /** Those of every communicator that is open, or still has calls or persistent requests. */
  public List<Collectives> communicators() {
    return List.copyOf(live);
  }

  /**
   * Chooses modules for {@link Collectives#switchAt}, among some open or standby instances.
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
    return owner.scope().own(choose(members, among, true));
  }

  /** Under the lock, where no module may close. */
  void retire(Table table) {
    drained.add(table);
  }

  void forget(Collectives collectives) {
    live.remove(collectives);
  }
}
