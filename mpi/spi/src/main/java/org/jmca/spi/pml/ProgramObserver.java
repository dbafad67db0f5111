package org.jmca.spi.pml;

import org.jmca.spi.Request;

/**
 * What a pml wrapper also implements to hear of the program's requests and handles. Every method
 * runs under the rank's lock, on the program's thread. An observer that was started in a running
 * job may hear of the end of something whose beginning it missed.
 */
public interface ProgramObserver {
  /** The program now holds a request, which has been started and may be complete already. */
  void began(Request request);

  /** The program has let go of a request: it has seen it complete, or else has freed it. */
  void ended(Request request, boolean seenComplete);

  /** The program has a handle that it should free. {@code kind} is such as "a communicator". */
  void made(Object handle, String kind);

  void freed(Object handle);

  /** Every rank is in Finalize. None leaves it, or ends the job, before this has returned. */
  void finalizing();

  /** No more messages will move. An {@link org.jmca.spi.MpiError} from here fails Finalize. */
  void finalized();
}
