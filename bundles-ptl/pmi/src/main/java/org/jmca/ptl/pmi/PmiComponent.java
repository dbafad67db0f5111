package org.jmca.ptl.pmi;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.NestedLaunchers;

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
    boolean byDescriptor = environment.containsKey("PMI_FD") && isOwnDescriptor(environment);
    boolean byPort =
        environment.containsKey("PMI_PORT")
            && !NestedLaunchers.isOuter(NestedLaunchers.Link.PMI_PORT, environment);
    if (!byDescriptor && !byPort) {
      return Offer.decline(
          "the PMI variables are those of an outer launcher, or a wrapper has closed PMI_FD");
    }
    Map<String, String> own = new HashMap<>(environment);
    if (!byDescriptor) {
      own.remove("PMI_FD");
    }
    return Offer.of(new PmiModule(own, initSeconds));
  }

  /** A launcher inside another passes the variable on, but as a rule not the descriptor. */
  private static boolean isOwnDescriptor(Map<String, String> environment) {
    try {
      return !NestedLaunchers.isOuter(NestedLaunchers.Link.PMI_DESCRIPTOR, environment)
          && new DescriptorWire(PmiInit.number(environment, "PMI_FD")).isInherited();
    } catch (IOException | IllegalCallerException _) {
      return true; // Connecting fails in the same way, and says why.
    }
  }
}
