package org.jmca.spi.hook;

/**
 * What one thread of a program is doing.
 *
 * @param call the method of package {@code mpi} that it is in, or empty
 * @param place its innermost line in the program, such as {@code Ring.java:12}, or empty
 * @param millis for how long
 * @param operation what it waits for, without the peers; or empty
 * @param collective whether others take part by doing the same operation
 */
public record Activity(
    State state,
    String thread,
    String call,
    String place,
    long millis,
    String operation,
    boolean collective) {
  /** In or out of MPI. */
  public enum State {
    /** It sleeps in a blocking call. */
    WAITING,
    /** It polls, or its waits are short. */
    COMMUNICATING,
    COMPUTING
  }

  /** Such as " in recv at Ring.java:12", to follow a verb. */
  public String where() {
    return (call.isEmpty() ? "" : " in " + call) + (place.isEmpty() ? "" : " at " + place);
  }
}
