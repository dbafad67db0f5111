package org.jmca.spi.hook;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What a rank's program waits for. Whatever the runtime does not understand counts as able to end
 * by itself. The methods take the rank's lock as they need, and throw if the rank has failed.
 */
@ProviderType
public interface WaitView {
  /** {@link Dependencies#NONE} unless some wait is long. It is cheap enough for every second. */
  Dependencies dependencies();

  /**
   * The whole picture, which reads stacks.
   *
   * @param idleNanos a thread counts as blocked only if it has looked for something to do within
   *     this time. With 0 none does
   */
  RankSnapshot snapshot(long idleNanos);

  /** The thread that called Init. */
  Thread initCaller();

  /** The program's threads that sleep in a call. */
  List<Thread> waitingThreads();

  /** False in Finalize, and if the program has promised that its threads never call at once. */
  boolean mayOtherThreadsCall();

  /** Why, as far as the runtime knows, the rank might go on though its waits cannot; or empty. */
  String doubt();

  /** Whether the program has finalized or ended, though the rank is still open. */
  boolean isProgramOver();

  /** Whether that rank's process has left after a Finalize that kept its rank open. */
  boolean hasLeft(int rank);
}
