package org.jmca.base;

import java.util.List;

/** The frameworks, parameters and counters of one host, such as a rank. Any thread may use it. */
public interface Mca extends AutoCloseable {
  /**
   * Opens the framework, after those that it depends on, or adds a reference if it is open.
   *
   * @throws McaException for a bad parameter value, or a listed component that is unknown or cannot
   *     be loaded
   */
  <C extends Component> Components<C> open(Framework<C> framework);

  /** Declares the framework's and its components' parameters, and opens nothing. */
  <C extends Component> List<Instance<C>> register(Framework<C> framework);

  /**
   * Whether a framework that may never be needed should open at the start all the same: the user
   * has set its list or a name with its prefix, or a component is not {@linkplain
   * McaComponent#onDemand on demand}. It loads nothing.
   */
  boolean isWantedAtStart(Framework<?> framework);

  /** The open frameworks, in the order in which they opened. */
  List<Components<?>> frameworks();

  /** A context for the host's own parameters, counters and log, with a prefix such as "mpi". */
  Context context(String prefix);

  /** The registered parameters, in the order of their first registration. */
  List<ParamInfo> params();

  /**
   * What is set for a parameter of another owner, which need not be there. It takes the full name.
   */
  <T> T peek(Param<T> param);

  /** The counters and gauges, in the order of their first registration. */
  List<CounterInfo> counters();

  /**
   * Checks a run-time write and changes nothing. Running the result makes the write.
   *
   * @throws McaException if the parameter is unknown, read-only or overridden, or the value is bad
   */
  Write prepareWrite(String name, String value);

  /**
   * Warns of each name that was set and that nothing knows, with the nearest known one, and of
   * overridden names. One rank of a job calls this, once its frameworks are open. Names are not
   * judged under an excluded component, or under a framework that is not registered yet; that
   * framework's are judged when it is.
   */
  void reportParamMistakes();

  /** Keeps warnings back until the scope closes, for a rank that does not know its job yet. */
  void holdWarnings(Scope until);

  /**
   * Keeps the container's stops and starts back until the scope closes, for a host that cannot
   * follow them yet. Its components stay open meanwhile.
   */
  void holdContainerEvents(Scope until);

  /** Adds a listener until the scope closes. */
  void listen(Scope scope, ContainerListener listener);

  /**
   * Closes the frameworks, each before those it depends on, and then the host's contexts.
   *
   * @throws FatalException afterwards, if the guard found a fault
   */
  @Override
  void close();
}
