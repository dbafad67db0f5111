package org.jmca.ptl.pmi;

import java.util.Map;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;

/** Links a rank to a launcher that speaks PMI-1: Hydra, or {@code srun --mpi=pmi2}. */
@McaComponent(framework = "ptl", name = "pmi", priority = 60)
public final class PmiComponent implements PtlComponent {
  private static final Param<Integer> INIT_TIMEOUT =
      Param.integer(
              "init_timeout", 600, "Seconds that Init waits for the other ranks; 0 is for ever.")
          .atLeast(0);

  @Override
  public Offer<PtlModule> query(PtlContext context) {
    int initSeconds = context.get(INIT_TIMEOUT);
    Map<String, String> environment = context.environment();
    if (!environment.containsKey("PMI_FD") && !environment.containsKey("PMI_PORT")) {
      return Offer.decline("neither PMI_FD nor PMI_PORT is set");
    }
    if (environment.containsKey("OMPI_COMM_WORLD_RANK")
        && environment.containsKey("PMIX_RANK")
        && !environment.containsKey("MPI_LOCALNRANKS")) {
      return Offer.decline(
          "the PMI variables are those of the srun that started Open MPI's daemon");
    }
    return Offer.of(new PmiModule(environment, initSeconds));
  }
}
