package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.jmca.base.Component;
import org.jmca.base.Components;
import org.jmca.base.ContainerListener;
import org.jmca.base.Context;
import org.jmca.base.CounterInfo;
import org.jmca.base.FatalException;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.ParamInfo;
import org.jmca.base.Scope;
import org.jmca.base.Write;
import org.jmca.base.catalog.Catalog;
import org.jmca.base.catalog.Entry;
import org.jmca.base.param.Assignments;
import org.jmca.base.param.BaseParams;
import org.jmca.base.param.ParamMistakes;
import org.jmca.base.param.ParamStore;
import org.jmca.base.param.Prefix;
import org.jspecify.annotations.Nullable;

/** Counts the references to one rank's frameworks, and closes them in order. */
public final class OpenMca implements Mca {
  private final Object lifecycle = new Object();
  private final Catalog catalog;
  private final Scope scope;
  private final Services services;
  private final OwnerContext base;
  private final BundleEvents events;
  private final List<OpenFramework<?>> registered = new CopyOnWriteArrayList<>();
  private final List<OpenFramework<?>> opened = new CopyOnWriteArrayList<>();
  private final Map<OpenFramework<?>, Integer> references = new HashMap<>();
  private final Map<String, OwnerContext> hostContexts = new ConcurrentHashMap<>();
  private boolean reportsMistakes;
  private boolean closed;

  /** The rank closes with the scope, and closes it. */
  public OpenMca(
      Catalog catalog,
      Assignments assignments,
      BiConsumer<String, Runnable> onceInJob,
      Scope scope) {
    this.catalog = catalog;
    this.scope = scope;
    services =
        new Services(
            new ParamStore(assignments),
            new Meters(),
            new Warnings(onceInJob),
            assignments.valueOf(BaseParams.GUARD),
            assignments.valueOf(BaseParams.SHOW_LOAD_ERRORS));
    base = OwnerContext.ofBase("mca", "mca_base_", services, scope.child("mca"));
    for (Param<?> param : BaseParams.ALL) {
      base.setting(param);
    }
    events = new BundleEvents(this, base.log());
    catalog.addWatcher(events);
    scope.onClose(() -> catalog.removeWatcher(events));
    scope.onClose(this);
  }

  @Override
  public void holdWarnings(Scope until) {
    services.warnings().holdUntilClosed(until);
  }

  @Override
  public <C extends Component> Components<C> open(Framework<C> framework) {
    synchronized (lifecycle) {
      OpenFramework<C> state = find(framework, opened);
      if (state != null) {
        references.merge(state, 1, Integer::sum);
        return state;
      }
      // Closed only if the opening fails, to give back what it took.
      Scope undo = new Scope(framework.name());
      try {
        for (Framework<?> dependency : framework.dependencies()) {
          undo.own(open(dependency));
        }
        OpenFramework<C> opening = registerOnce(framework);
        undo.onClose(() -> tearDown(opening));
        opening.openComponents();
        references.put(opening, 1);
        opened.add(opening);
        return opening;
      } catch (RuntimeException e) {
        try (undo) {
          throw e;
        }
      }
    }
  }

  @Override
  public <C extends Component> List<Instance<C>> register(Framework<C> framework) {
    synchronized (lifecycle) {
      return registerOnce(framework).instances();
    }
  }

  private <C extends Component> OpenFramework<C> registerOnce(Framework<C> framework) {
    if (closed) {
      throw new McaException("cannot open the framework " + framework + ": its host has closed");
    }
    OpenFramework<C> known = find(framework, registered);
    if (known != null) {
      return known;
    }
    String name = framework.name();
    Scope undo = new Scope(name);
    try {
      OwnerContext context =
          OwnerContext.ofBase(name, name + "_base_", services, undo.own(new Scope(name)));
      OpenFramework<C> state = new OpenFramework<>(this, framework, context);
      registered.add(state);
      undo.onClose(() -> tearDown(state));
      state.registerComponents();
      if (reportsMistakes) {
        reportParamMistakes();
      }
      return state;
    } catch (RuntimeException e) {
      try (undo) {
        throw e;
      }
    }
  }

  @SuppressWarnings("unchecked") // the types are compared
  private static <C extends Component> @Nullable OpenFramework<C> find(
      Framework<C> framework, List<OpenFramework<?>> among) {
    for (OpenFramework<?> state : among) {
      if (state.framework().name().equals(framework.name())) {
        if (state.framework().type() != framework.type()) {
          throw new McaException("two frameworks are named " + framework);
        }
        return (OpenFramework<C>) state;
      }
    }
    return null;
  }

  void release(OpenFramework<?> state) {
    synchronized (lifecycle) {
      Integer count = references.get(state);
      if (count == null) {
        return;
      }
      if (count > 1) {
        references.put(state, count - 1);
        return;
      }
      List<Runnable> steps = new ArrayList<>();
      steps.add(() -> tearDown(state));
      for (Framework<?> dependency : state.framework().dependencies().reversed()) {
        OpenFramework<?> held = find(dependency, opened);
        if (held != null) {
          steps.add(held::close);
        }
      }
      Failures.runAll(steps);
    }
  }

  private void tearDown(OpenFramework<?> state) {
    references.remove(state);
    opened.remove(state);
    if (registered.remove(state)) {
      state.tearDown();
    }
  }

  @Override
  public void close() {
    synchronized (lifecycle) {
      if (closed) {
        return;
      }
      closed = true;
      List<Runnable> steps = new ArrayList<>();
      for (List<OpenFramework<?>> frameworks : List.of(opened, registered)) {
        for (OpenFramework<?> state : frameworks.reversed()) {
          steps.add(() -> tearDown(state));
        }
      }
      steps.add(() -> closeWarning(scope, base));
      Failures.runAll(steps);
    }
  }

  static void closeWarning(Context context) {
    closeWarning(context.scope(), context);
  }

  private static void closeWarning(Scope closing, Context warner) {
    try {
      closing.close();
    } catch (FatalException e) {
      throw e;
    } catch (McaException e) {
      warner.log().warn(Failures.describe(e));
    }
  }

  @Override
  public void reportParamMistakes() {
    synchronized (lifecycle) {
      reportsMistakes = true;
      catalog.problems().forEach(base.log()::warn);
      ParamMistakes.find(services.params(), unjudgedPrefixes()).forEach(base.log()::warn);
    }
  }

  /** Those of frameworks that are not registered, and of components whose names are unknown. */
  private List<String> unjudgedPrefixes() {
    List<String> prefixes = new ArrayList<>();
    for (Entry entry : catalog.entries()) {
      prefixes.add(entry.identity().framework() + "_");
    }
    for (OpenFramework<?> state : registered) {
      prefixes.removeAll(List.of(state.framework().name() + "_"));
      List<String> judged = new ArrayList<>();
      for (Instance<?> instance : state.members()) {
        (instance.state().isFinal() ? prefixes : judged)
            .addAll(Prefix.of(instance.identity()).spellings());
      }
      prefixes.removeAll(judged);
    }
    return prefixes;
  }

  Object lifecycle() {
    return lifecycle;
  }

  List<Entry> entriesOf(Framework<?> framework) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : catalog.entries()) {
      if (entry.identity().framework().equals(framework.name())) {
        entries.add(entry);
      }
    }
    return entries;
  }

  List<OpenFramework<?>> registeredFrameworks() {
    return registered;
  }

  List<OpenFramework<?>> openFrameworks() {
    return opened;
  }

  @Override
  public boolean isWantedAtStart(Framework<?> framework) {
    for (Entry entry : entriesOf(framework)) {
      if (!entry.isOnDemand()) {
        return true;
      }
    }
    return services.params().isAnySet(framework.name());
  }

  @Override
  public List<Components<?>> frameworks() {
    return List.copyOf(opened);
  }

  @Override
  public Context context(String prefix) {
    if (prefix.equals(base.owner())) {
      return base;
    }
    return hostContexts.computeIfAbsent(
        prefix,
        _ -> OwnerContext.ofBase(prefix, prefix + "_", services, base.scope().child(prefix)));
  }

  @Override
  public <T> T peek(Param<T> param) {
    return services.params().assignments().valueOf(param);
  }

  @Override
  public List<ParamInfo> params() {
    return services.params().list();
  }

  @Override
  public List<CounterInfo> counters() {
    return services.meters().list();
  }

  @Override
  public Write prepareWrite(String name, String value) {
    return services.params().prepareWrite(name, value, base.log()::warn);
  }

  @Override
  public void holdContainerEvents(Scope until) {
    events.holdUntilClosed(until);
  }

  @Override
  public void listen(Scope until, ContainerListener listener) {
    events.listen(until, listener);
  }
}
