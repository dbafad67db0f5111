package org.jmca.spi.btl;

import org.jmca.spi.datatype.ModuleMemory;

/**
 * The receiving end of a connection from one peer, for a receive that looks at the next fragment
 * itself. It is used under the rank's lock.
 */
public interface Inlet {
  /** What {@link #peek} returns while no fragment has come. */
  long EMPTY = -1;

  /** What it returns if the next fragment has another tag, or only a poll can find it. */
  long OTHER = -2;

  /**
   * Where in {@link #memory} the next fragment lies, if it has this tag and comes within so many
   * looks.
   */
  long peek(int tag, int looks);

  /** The memory of the fragment that was last found, by a peek or a poll. */
  ModuleMemory memory();

  /** The length of the fragment that {@link #peek} has just found. */
  int length();

  /** Takes that fragment out, so that no poll delivers it. */
  void skip();
}
