package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jmca.base.Candidate;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Context;
import org.jmca.base.FatalException;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.Query;
import org.jmca.base.Selection;
import org.jmca.base.catalog.Entry;
import org.jspecify.annotations.Nullable;

/** One framework in one rank: its instances, and the selections made among them. */
final class OpenFramework<C extends Component> implements Components<C> {
  private final OpenMca rank;
  private final Framework<C> framework;
  private final OwnerContext context;
  private final SelectionList list;
  private final List<ComponentInstance<C>> instances = new CopyOnWriteArrayList<>();
  private final Set<Ranking<?>> selections = new LinkedHashSet<>();
  private volatile boolean closed;

  OpenFramework(OpenMca rank, Framework<C> framework, OwnerContext context) {
    this.rank = rank;
    this.framework = framework;
    this.context = context;
    for (Param<?> param : framework.params()) {
      context.setting(param);
    }
    List<Entry> entries = rank.entriesOf(framework);
    list =
        new SelectionList(
            framework, context.setting(SelectionList.paramOf(framework)), identities(entries));
    for (Entry entry : entries) {
      insert(new ComponentInstance<>(entry, context.log()));
    }
  }

  private static List<Identity> identities(List<Entry> entries) {
    List<Identity> identities = new ArrayList<>();
    for (Entry entry : entries) {
      identities.add(entry.identity());
    }
    return identities;
  }

  /** Keeps the order by name, so that ranks agree however their bundles were installed. */
  private void insert(ComponentInstance<C> instance) {
    int at = instances.size();
    while (at > 0
        && instances.get(at - 1).identity().name().compareTo(instance.identity().name()) > 0) {
      at--;
    }
    instances.add(at, instance);
  }

  void registerComponents() {
    for (ComponentInstance<C> instance : instances) {
      String excluded = list.reasonToSkip(instance.identity());
      ComponentInstance<C> preferred = find(instance.identity().name(), ComponentState.REGISTERED);
      if (excluded != null) {
        instance.skip(excluded);
      } else if (preferred != null) {
        instance.skip("hidden by " + preferred.candidate().origin());
      } else {
        instance.register(framework, context, !list.demands(instance.identity()));
      }
    }
    for (ComponentInstance<C> instance : instances) {
      Identity identity = instance.identity();
      if (list.demands(identity) && instance.state() == ComponentState.FAILED) {
        if (instance.isUnloadable() && find(identity.name(), ComponentState.REGISTERED) == null) {
          throw new FatalException(
              identity + " is listed in " + list + ", but " + instance.reason());
        }
        instance.log().warn("skipped: " + instance.reason());
      }
    }
  }

  /** Adds a component that will open with the others. Returns false if they have opened already. */
  boolean registerUnlessOpen(Entry entry) {
    synchronized (rank.lifecycle()) {
      if (rank.openFrameworks().contains(this)) {
        return false;
      }
      String name = entry.identity().name();
      if (!closed && find(name, ComponentState.REGISTERED) == null) {
        instances.removeIf(other -> other.identity().name().equals(name));
        ComponentInstance<C> instance = new ComponentInstance<>(entry, context.log());
        insert(instance);
        instance.register(framework, context, true);
      }
      return true;
    }
  }

  void openComponents() {
    for (ComponentInstance<C> instance : instances) {
      boolean wasRegistered = instance.state() == ComponentState.REGISTERED;
      instance.open(ComponentState.OPEN, true);
      // Nobody names such a component in passing.
      if (wasRegistered
          && instance.state() == ComponentState.SKIPPED
          && framework.onRequest().contains(instance.identity().name())) {
        instance.log().warn("skipped: " + instance.reason());
      }
    }
  }

  /** Closes the modules, newest selection first, and then the components in reverse. */
  void tearDown() {
    closed = true;
    List<Runnable> steps = new ArrayList<>();
    for (Selection<?> selection : rankings().reversed()) {
      steps.add(selection::close);
    }
    for (ComponentInstance<C> instance : instances.reversed()) {
      steps.add(() -> instance.retire("its framework has closed"));
    }
    steps.add(() -> OpenMca.closeWarning(context));
    Failures.runAll(steps);
  }

  /** Closes what is left of the instance's modules, whoever holds them. */
  void evict(ComponentInstance<?> instance, String reason) {
    List<Runnable> steps = new ArrayList<>();
    for (Ranking<?> ranking : rankings().reversed()) {
      steps.add(() -> ranking.evict(instance, reason));
    }
    Failures.runAll(steps);
  }

  boolean allows(Identity identity) {
    return identity.framework().equals(framework.name()) && list.reasonToSkip(identity) == null;
  }

  List<ComponentInstance<C>> members() {
    return instances;
  }

  @Override
  public <M> Selection<M> selectAll(String subject, Query<C, M> query) {
    return select(subject, instances, false, query);
  }

  @Override
  public <M> Selection<M> selectOne(String subject, Query<C, M> query) {
    return select(subject, instances, true, query);
  }

  @Override
  public <M> Selection<M> selectAll(String subject, List<Instance<C>> among, Query<C, M> query) {
    return select(subject, among.stream().map(this::member).toList(), false, query);
  }

  @Override
  public <M> Selection<M> selectOne(String subject, List<Instance<C>> among, Query<C, M> query) {
    return select(subject, among.stream().map(this::member).toList(), true, query);
  }

  private <M> Selection<M> select(
      String subject, List<ComponentInstance<C>> among, boolean oneWinner, Query<C, M> query) {
    checkOpen();
    Ranking<M> ranking = new Ranking<>(framework, subject, this::forget);
    try {
      ranking.ask(among, among != instances, query);
      if (oneWinner) {
        ranking.keepBest();
      }
      ranking.applyWrappers();
      ranking.log();
      if (oneWinner) {
        ranking.module();
      }
      synchronized (selections) {
        checkOpen();
        selections.add(ranking);
      }
      return ranking;
    } catch (RuntimeException e) {
      try (ranking) {
        throw e;
      }
    }
  }

  private void forget(Ranking<?> ranking) {
    synchronized (selections) {
      selections.remove(ranking);
    }
  }

  private List<Ranking<?>> rankings() {
    synchronized (selections) {
      return new ArrayList<>(selections);
    }
  }

  @Override
  public Instance<C> prepare(Candidate candidate) {
    if (!(candidate instanceof Entry entry)
        || !candidate.identity().framework().equals(framework.name())) {
      throw new McaException(candidate + " is not a " + framework + " component of this container");
    }
    synchronized (rank.lifecycle()) {
      checkOpen();
      ComponentInstance<C> instance = new ComponentInstance<>(entry, context.log());
      insert(instance); // at once, so that it hears if its bundle stops meanwhile
      try {
        instance.register(framework, context, false);
        instance.open(ComponentState.STANDBY, false);
      } finally {
        instances.removeIf(
            other -> other.state().isFinal() && (other == instance || isSuperseded(other)));
      }
      if (instance.state() != ComponentState.STANDBY) {
        throw new McaException(instance.identity() + " " + instance.reason());
      }
      return instance;
    }
  }

  /** Whether another instance of its name is open, which makes a closed one's record useless. */
  private boolean isSuperseded(ComponentInstance<C> instance) {
    return instance.state() == ComponentState.CLOSED
        && find(instance.identity().name(), ComponentState.OPEN) != null;
  }

  @Override
  public Instance<C> prepare(String name) {
    List<Entry> entries = rank.entriesOf(framework);
    for (Entry entry : entries) {
      if (entry.identity().answersTo(name)) {
        return prepare(entry);
      }
    }
    throw new McaException(SelectionList.unknown(framework, name, identities(entries)));
  }

  @Override
  public void commit(Instance<C> standby) {
    synchronized (rank.lifecycle()) {
      ComponentInstance<C> successor = member(standby);
      String name = successor.identity().name();
      ComponentInstance<C> predecessor = find(name, ComponentState.OPEN);
      successor.commit();
      successor.candidate().publish();
      if (predecessor != null) {
        predecessor.retire(
            "replaced by version "
                + successor.identity().version()
                + " from "
                + successor.candidate().origin());
      }
      instances.removeIf(other -> other.state().isFinal() && other.identity().name().equals(name));
    }
  }

  @Override
  public Instance<C> instance(String name) {
    ComponentInstance<C> open = find(name, ComponentState.OPEN);
    if (open != null) {
      return open;
    }
    for (ComponentInstance<C> instance : instances) {
      if (instance.identity().answersTo(name)) {
        throw new McaException(instance.identity() + " is not open: " + instance.reason());
      }
    }
    throw new McaException(
        SelectionList.unknown(framework, name, identities(rank.entriesOf(framework))));
  }

  private @Nullable ComponentInstance<C> find(String name, ComponentState state) {
    for (ComponentInstance<C> instance : instances) {
      if (instance.state() == state && instance.identity().answersTo(name)) {
        return instance;
      }
    }
    return null;
  }

  private ComponentInstance<C> member(Instance<C> instance) {
    for (ComponentInstance<C> member : instances) {
      if (member == instance) {
        return member;
      }
    }
    throw new McaException(instance + " is not one of this host's " + framework + " components");
  }

  private void checkOpen() {
    if (closed) {
      throw new McaException("the framework " + framework + " has closed");
    }
  }

  @Override
  public Framework<C> framework() {
    return framework;
  }

  @Override
  public Context context() {
    return context;
  }

  /** A closed instance is listed until another of its name is open. */
  @Override
  public List<Instance<C>> instances() {
    List<Instance<C>> listed = new ArrayList<>();
    for (ComponentInstance<C> instance : instances) {
      if (!isSuperseded(instance)) {
        listed.add(instance);
      }
    }
    return listed;
  }

  @Override
  public List<Selection<?>> selections() {
    return List.copyOf(rankings());
  }

  @Override
  public void close() {
    rank.release(this);
  }
}
