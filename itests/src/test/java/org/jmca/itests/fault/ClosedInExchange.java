package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Status;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;

/** A session closes while one of its threads is in a sendRecv whose long send has not matched. */
public final class ClosedInExchange {
  private static final int[] NOTHING = {};

  private ClosedInExchange() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    try (Session lasting = Session.over(rank, rank::close)) {
      Intracomm world = lasting.world();
      if (world.getRank() == 0) {
        Session closing = Session.over(rank, () -> {});
        Intracomm same = closing.world();
        same.setErrhandler(MPI.ERRORS_RETURN);
        int[] sent = new int[1 << 20];
        FutureTask<Status> exchange =
            new FutureTask<>(
                () -> same.sendRecv(sent, sent.length, MPI.INT, 1, 1, NOTHING, 0, MPI.INT, 1, 2));
        new Thread(exchange).start();
        world.recv(NOTHING, 1, 3);
        closing.close();
        assertThatThrownBy(exchange::get).hasCauseInstanceOf(MPIException.class);
        world.send(NOTHING, 1, 4);
      } else {
        world.probe(0, 1);
        world.send(NOTHING, 0, 3);
        world.recv(NOTHING, 0, 4);
        assertThat(world.iProbe(0, 1)).as("the send of a call that has thrown").isNull();
      }
    }
  }
}
