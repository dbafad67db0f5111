package org.jmca.base;

import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The superclass of a framework's own context, which adds to the one that a query is given. */
public abstract class ForwardingContext implements Context {
  private final Context base;

  protected ForwardingContext(Context base) {
    this.base = base;
  }

  @Override
  public final String owner() {
    return base.owner();
  }

  @Override
  public final Scope scope() {
    return base.scope();
  }

  @Override
  public final Log log() {
    return base.log();
  }

  @Override
  public final <T> Setting<T> setting(Param<T> param) {
    return base.setting(param);
  }

  @Override
  public final <T> void onChange(Param<T> param, Consumer<? super T> listener) {
    base.onChange(param, listener);
  }

  @Override
  public final Counter counter(String name, String help) {
    return base.counter(name, help);
  }

  @Override
  public final void gauge(String name, String help, LongSupplier value) {
    base.gauge(name, help, value);
  }

  @Override
  public final boolean guarded() {
    return base.guarded();
  }
}
