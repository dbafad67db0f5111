import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Detects the end without stopping anyone. Idle ranks add up their messages in waves of
 * non-blocking allReduce. One balanced wave proves nothing, as each rank counts at another moment;
 * but if the next finds no more sent than this one found received, none was under way in between.
 */
final class Termination {
  private final Intracomm world;
  private final LongBuffer counts = MPI.newLongBuffer(2);
  private Request wave;
  private long receivedBefore = -1;

  Termination(Intracomm world) {
    this.world = world;
  }

  /** For a rank with no work. It never waits, and turns true in the same wave on every rank. */
  boolean isReached(long sent, long received) throws MPIException {
    if (wave == null) {
      wave = world.iAllReduce(counts.put(0, sent).put(1, received), 2, MPI.LONG, MPI.SUM);
    }
    if (!wave.test()) {
      return false;
    }
    wave = null;
    boolean quiet = counts.get(0) == receivedBefore;
    receivedBefore = counts.get(1);
    return quiet;
  }
}
