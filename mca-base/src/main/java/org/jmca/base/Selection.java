package org.jmca.base;

import java.util.List;

/** The modules chosen for one purpose, and the reasons. Closing it leaves nothing behind. */
public interface Selection<M> extends AutoCloseable {
  /** What it is for, such as {@code MPI_COMM_WORLD}. */
  String subject();

  /** The open modules: wrappers from the outermost in, then the others by falling priority. */
  List<Selected<M>> modules();

  /**
   * The first of {@link #modules}: the one to call after {@link Components#selectOne}.
   *
   * @throws McaException with {@link #explain} if there is none
   */
  M module();

  /** One decision for each component of the framework, skipped ones included. */
  List<Decision> decisions();

  /** The decisions, one on each indented line, to end an error message with. */
  String explain();

  /** Closes the modules, in their order. */
  @Override
  void close();
}
