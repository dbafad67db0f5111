package org.jmca.base.lifecycle;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.base.Identity;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.Scope;
import org.jmca.base.param.Prefix;
import org.jmca.base.param.Slot;

/** The context of a component, a framework or a host; or a module's view of its component's. */
final class OwnerContext implements Context {
  /** What a component's modules share. Its parameters last as long as this scope. */
  private record Owner(
      String name,
      Prefix prefix,
      Services services,
      VerboseLog log,
      Scope scope,
      Map<String, Slot<?>> slots) {}

  private final Owner owner;
  private final Scope scope;

  private OwnerContext(Owner owner, Scope scope) {
    this.owner = owner;
    this.scope = scope;
  }

  private static OwnerContext create(
      String name, Prefix prefix, Services services, VerboseLog log, Scope scope) {
    return new OwnerContext(
        new Owner(name, prefix, services, log, scope, new ConcurrentHashMap<>()), scope);
  }

  /** A context with {@code NAME_base_verbose}, whose own parameters start with the spelling. */
  static OwnerContext ofBase(String name, String spelling, Services services, Scope scope) {
    Param<Integer> verbose =
        Param.verbosity(
                name + "_base_verbose",
                "How much "
                    + name
                    + " logs: from 10 its decisions, from 40 details; -1 not even warnings.")
            .global()
            .settable()
            .level(8);
    Prefix prefix = Prefix.base(name, spelling);
    Slot<Integer> verbosity = services.params().register(verbose, prefix, scope);
    return create(
        name, prefix, services, new VerboseLog(name, verbosity, services.warnings()), scope);
  }

  /** A context for one of this framework's components. */
  OwnerContext forComponent(Identity identity) {
    String name = identity.toString();
    return create(
        name, Prefix.of(identity), owner.services(), owner.log().named(name), new Scope(name));
  }

  /** The same context with a scope of its own. */
  OwnerContext forModule() {
    return new OwnerContext(owner, new Scope(owner.name()));
  }

  Services services() {
    return owner.services();
  }

  @Override
  public String owner() {
    return owner.name();
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public VerboseLog log() {
    return owner.log();
  }

  @Override
  @SuppressWarnings("unchecked") // the types are compared
  public <T> Slot<T> setting(Param<T> param) {
    Slot<?> slot = owner.slots().get(param.name());
    if (slot == null) {
      slot =
          owner
              .slots()
              .computeIfAbsent(
                  param.name(),
                  _ -> services().params().register(param, owner.prefix(), owner.scope()));
    }
    if (slot.param() != param && !slot.param().typeName().equals(param.typeName())) {
      throw new McaException(
          slot.name()
              + " is declared both as "
              + slot.param().typeName()
              + " and as "
              + param.typeName());
    }
    return (Slot<T>) slot;
  }

  @Override
  public <T> void onChange(Param<T> param, Consumer<? super T> listener) {
    setting(param).listen(scope, listener);
  }

  @Override
  public Counter counter(String name, String help) {
    return services().meters().counter(owner.prefix(), name, help);
  }

  @Override
  public void gauge(String name, String help, LongSupplier value) {
    services().meters().gauge(owner.prefix(), name, help, scope, value);
  }

  @Override
  public boolean guarded() {
    return services().guarded();
  }
}
