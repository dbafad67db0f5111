package org.jmca.base;

import java.util.List;

/**
 * One host's open framework. Selecting, and closing modules, make no OSGi call and hold no lock
 * while a component runs. Equal priorities rank in the order of their names.
 */
public interface Components<C extends Component> extends AutoCloseable {
  /** The descriptor. */
  Framework<C> framework();

  /** The framework's own context, with the prefix {@code FRAMEWORK_base_}. */
  Context context();

  /** Every component found, in any state, by name. */
  List<Instance<C>> instances();

  /** The selections that have not been closed, oldest first. */
  List<Selection<?>> selections();

  /** Queries every open component and keeps every module, which may be none. */
  <M> Selection<M> selectAll(String subject, Query<C, M> query);

  /**
   * Queries every open component, closes all modules but the best, and puts the wrappers on it.
   *
   * @throws McaException listing each component with its reason, if none offers a module
   */
  <M> Selection<M> selectOne(String subject, Query<C, M> query);

  /** As {@link #selectAll}, among these open or standby instances only. */
  <M> Selection<M> selectAll(String subject, List<Instance<C>> among, Query<C, M> query);

  /** As {@link #selectOne}, among these open or standby instances only. */
  <M> Selection<M> selectOne(String subject, List<Instance<C>> among, Query<C, M> query);

  /**
   * Registers and opens a new instance, on standby beside any of the same name. {@link #commit} or
   * {@link Instance#retire} follows.
   *
   * @throws McaException with the reason, having changed nothing
   */
  Instance<C> prepare(Candidate candidate);

  /** As {@link #prepare(Candidate)}, for a component that was stopped, skipped or has failed. */
  Instance<C> prepare(String name);

  /** Lets a standby instance take part in selections, and retires its predecessor. */
  void commit(Instance<C> standby);

  /**
   * The open instance with this name or alias.
   *
   * @throws McaException with its state and reason, or with the valid names
   */
  Instance<C> instance(String name);

  /** Gives back one reference. The last closes the modules, the components, then dependencies. */
  @Override
  void close();
}
