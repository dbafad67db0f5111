package org.jmca.base;

import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What one host offers to one component. Names of parameters and counters are short here, and get
 * the prefix {@code FRAMEWORK_COMPONENT_}. A framework adds to it through {@link
 * ForwardingContext}.
 */
public interface Context {
  /** Who this context belongs to, such as {@code btl/sm}. */
  String owner();

  /** The component's scope in register and open; the new module's scope in a query. */
  Scope scope();

  /** The owner's log. */
  Log log();

  /** Registers the parameter if it is new, and returns the handle to keep for fast reads. */
  <T> Setting<T> setting(Param<T> param);

  /** The parameter's value now. */
  default <T> T get(Param<T> param) {
    return setting(param).get();
  }

  /** Tells the listener of each run-time write, on the writer's thread, until the scope closes. */
  <T> void onChange(Param<T> param, Consumer<? super T> listener);

  /** The host's counter of this name. It outlives the component, so a successor counts on. */
  Counter counter(String name, String help);

  /** Lets tools read a value, from any thread, until the scope closes. */
  void gauge(String name, String help, LongSupplier value);

  /** Whether {@code mca_base_guard} is set. */
  boolean guarded();

  /** A pool that closes with the scope. {@code poison} runs on released items under the guard. */
  default <T> Pool<T> pool(String name, Supplier<T> factory, Consumer<? super T> poison) {
    return scope().own(new Pool<>(name + " of " + owner(), guarded(), factory, poison));
  }
}
