package org.jmca.runtime.coll;

import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Identity;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Agreement;
import org.jmca.spi.coll.BoundCollective;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jspecify.annotations.Nullable;

/** One selection of modules for one communicator, with each function's providers in order. */
public final class Table implements Planner, AutoCloseable {
  private static final List<Collective> FUNCTIONS = List.of(Collective.values());

  private record Link(String component, CollModule module, Planner next) implements Planner {
    @Override
    public void plan(Call call, Schedule schedule) {
      module.plan(call, schedule, next);
    }
  }

  private record End() implements Planner {
    @Override
    public void plan(Call call, Schedule schedule) {
      throw new MpiError(ErrorClass.UNSUPPORTED_OPERATION, "every coll module declined " + call);
    }
  }

  private final Selection<CollModule> selection;
  private final @Nullable BoundCollective[] bound = new BoundCollective[FUNCTIONS.size()];
  private final Planner[] chains = new Planner[FUNCTIONS.size()];
  private Agreement.@Nullable Protocol agreement;
  private @Nullable Identity agreeing;

  // Under the rank's lock: the calls in flight, and where a later table takes over.
  int running;
  @Nullable Position until;

  /** Takes the selection over, and fails if a function is left without a provider. */
  Table(Communicator comm, Selection<CollModule> selection) {
    this.selection = selection;
    List<Selected<CollModule>> lowestFirst = selection.modules().reversed();
    List<Collective> missing = new ArrayList<>();
    Planner end = new End();
    for (Collective function : FUNCTIONS) {
      Planner chain = end;
      for (Selected<CollModule> selected : lowestFirst) {
        CollModule module = selected.module();
        if (module.provides(function)) {
          chain = new Link(selected.instance().identity().name(), module, chain);
        }
      }
      chains[function.ordinal()] = chain;
      if (chain instanceof End && function.isDefinedOn(comm)) {
        missing.add(function);
      }
    }
    for (Selected<CollModule> selected : lowestFirst) {
      if (selected.module().agreement() != null) {
        agreement = selected.module().agreement();
        agreeing = selected.instance().identity();
      }
    }
    if (!missing.isEmpty()) {
      String reasons = selection.explain();
      selection.close();
      throw new MpiError(
          ErrorClass.OTHER,
          "no coll component provides %s on %s:%s".formatted(missing, comm, reasons));
    }
  }

  /** The modules, and why each component was or was not chosen. */
  public Selection<CollModule> selection() {
    return selection;
  }

  /**
   * The names of the components that provide a function, from the one that is asked first. It calls
   * no module, since a tool may ask while the communicator is being freed.
   */
  public List<String> providers(Collective function) {
    List<String> names = new ArrayList<>();
    for (Planner chain = chains[function.ordinal()];
        chain instanceof Link link;
        chain = link.next()) {
      names.add(link.component());
    }
    return names;
  }

  @Override
  public void plan(Call call, Schedule schedule) {
    chains[call.collective().ordinal()].plan(call, schedule);
  }

  /** The component that serves agreements, if one does. */
  public @Nullable Identity agreeing() {
    return agreeing;
  }

  Agreement.@Nullable Protocol agreement() {
    return agreement;
  }

  /** Under the lock: the short way of the function's first provider, if that has one by now. */
  @Nullable BoundCollective bound(Collective function) {
    int index = function.ordinal();
    if (bound[index] == null && chains[index] instanceof Link first) {
      bound[index] = first.module().bind(function);
    }
    return bound[index];
  }

  /** Only for a table that was never given to {@link TableSwitch#switchAt}. */
  @Override
  public void close() {
    selection.close();
  }
}
