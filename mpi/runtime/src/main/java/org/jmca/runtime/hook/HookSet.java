package org.jmca.runtime.hook;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jmca.base.Components;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Log;
import org.jmca.base.Query;
import org.jmca.base.Scope;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookModule;
import org.jspecify.annotations.Nullable;

/** One selection of hooks' modules. */
final class HookSet implements AutoCloseable {
  private record Hook(Identity identity, HookModule module) {}

  private final Selection<HookModule> selection;
  private final List<Hook> hooks = new ArrayList<>();
  private final Map<String, Handlers> handlers = new HashMap<>();
  private final Log log;

  /** Among those instances, or with null among the open ones. */
  HookSet(
      Components<HookComponent> components,
      @Nullable List<Instance<HookComponent>> among,
      RankHookContext.Shared shared) {
    Map<Scope, RankHookContext> contexts = new HashMap<>();
    Query<HookComponent, HookModule> query =
        (hook, base) ->
            hook.query(
                contexts.computeIfAbsent(base.scope(), _ -> new RankHookContext(base, shared)));
    selection =
        among == null
            ? components.selectAll("the rank", query)
            : components.selectAll("the rank", among, query);
    log = components.context().log();
    for (Selected<HookModule> selected : selection.modules()) {
      Identity identity = selected.instance().identity();
      RankHookContext context = requireNonNull(contexts.get(selected.scope()));
      hooks.add(new Hook(identity, selected.module()));
      handlers.put(context.name(identity), context.handlers());
    }
  }

  Selection<HookModule> selection() {
    return selection;
  }

  void tell(Consumer<HookModule> event) {
    for (Hook hook : hooks) {
      try {
        event.accept(hook.module());
      } catch (RuntimeException | LinkageError failure) {
        log.warn(hook.identity() + " failed: " + failure);
      }
    }
  }

  byte[] answer(RankHookContext.Envelope envelope) {
    Handlers ofHook = handlers.get(envelope.hook());
    if (ofHook == null) {
      throw new ControlException("it does not use " + envelope.hook());
    }
    return ofHook.answer(envelope.type(), envelope.request());
  }

  String status(boolean json) {
    for (Hook hook : hooks) {
      String status = hook.module().status(json);
      if (status != null) {
        return status;
      }
    }
    throw new ControlException("this job does not use hook/status; jmca ctl list says why");
  }

  @Override
  public void close() {
    selection.close();
  }
}
