package org.jmca.ptl.pmix;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Map;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.NestedLaunchers;

/** Links a rank to Open MPI's mpirun or to {@code srun --mpi=pmix}, through the site's libpmix. */
@McaComponent(framework = "ptl", name = "pmix", priority = 50)
public final class PmixComponent implements PtlComponent {
  private static final Param<List<String>> LIBRARY =
      Param.list(
          "library",
          "libpmix.so.2,libpmix.2.dylib",
          "Names or paths of the PMIx library; the first that loads is used.");
  private static final Param<Integer> INIT_TIMEOUT =
      Param.integer(
              "init_timeout", 600, "Seconds that Init waits for the other ranks; 0 is for ever.")
          .atLeast(0);

  @Override
  @SuppressWarnings("restricted")
  public Offer<PtlModule> query(PtlContext context) {
    List<String> names = context.get(LIBRARY);
    int initSeconds = context.get(INIT_TIMEOUT);
    Map<String, String> environment = context.environment();
    if (!environment.containsKey("PMIX_NAMESPACE") || !environment.containsKey("PMIX_RANK")) {
      return Offer.decline("PMIX_NAMESPACE and PMIX_RANK are not set");
    }
    if (NestedLaunchers.isOuter(NestedLaunchers.Link.PMIX, environment)) {
      return Offer.decline("the PMIx variables are those of an outer launcher");
    }
    for (String name : names) {
      try {
        // Never unloaded: the connection lives in the library, and must outlast this module.
        SymbolLookup library = SymbolLookup.libraryLookup(name, Arena.global());
        return Offer.of(new PmixModule(new Libpmix(library), environment, initSeconds));
      } catch (IllegalCallerException _) {
        return Offer.decline("the JVM denies native access");
      } catch (IllegalArgumentException _) {
        // Another name may load.
      }
    }
    return Offer.decline("none of " + names + " loads (ptl_pmix_library)");
  }
}
