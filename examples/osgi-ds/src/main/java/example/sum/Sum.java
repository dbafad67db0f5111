package example.sum;

import java.util.concurrent.Callable;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.SessionService;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * bnd's launcher calls it once sessions can be opened, and exits with the status that it returns.
 */
@Component(property = "main.thread=true")
public final class Sum implements Callable<Integer> {
  @Reference private SessionService sessions;

  @Override
  public Integer call() throws MPIException {
    try (Session session = sessions.open();
        Intracomm comm = session.world().dup()) {
      int[] sum = {comm.getRank() + 1};
      comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
      System.out.println("Rank " + comm.getRank() + " has the sum " + sum[0]);
    }
    return 0;
  }
}
