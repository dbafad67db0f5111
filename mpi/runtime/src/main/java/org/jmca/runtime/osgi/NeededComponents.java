package org.jmca.runtime.osgi;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Selection;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankParams;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jspecify.annotations.Nullable;

/** Tells whether the active components are enough for a rank, without joining a job. */
final class NeededComponents {
  /** Those without which messages stand still. */
  static final List<String> FRAMEWORKS = List.of("ptl", "btl", "pml", "coll");

  private static final String SELF = "self";
  private static final List<String> SIZE_VARIABLES =
      List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");

  private NeededComponents() {}

  /** What a running rank lacks now, or null. */
  static @Nullable String lackOf(Rank rank) {
    return rank.lacksPtl()
        ? "the component that links it to its launcher is stopped"
        : lack(rank.mca(), rank.job().size() > 1);
  }

  /**
   * What a new rank would lack, or null.
   *
   * @param joined whether this process has been a rank of its launcher's job already
   * @throws McaException for a bad parameter, or a listed component that is not there
   */
  static @Nullable String lackOfNext(Mca unused, boolean joined) {
    RankParams.register(unused.context("mpi"));
    // A rank's Init puts up with a bad list of these.
    RankParams.FRAMEWORKS.stream()
        .filter(framework -> framework != PlmComponent.FRAMEWORK)
        .forEach(unused::register);
    Map<String, String> environment = System.getenv();
    Selection<PtlModule> link =
        unused
            .open(PtlComponent.FRAMEWORK)
            .selectOne(
                "the launcher", (ptl, base) -> ptl.query(new PtlContext(base, environment, null)));
    boolean launched = !link.modules().getLast().instance().identity().answersTo("singleton");
    if (launched && joined) {
      return "this process has left its job, and a launcher lets it join only once";
    }
    String size =
        SIZE_VARIABLES.stream()
            .map(environment::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("unknown");
    return lack(unused, launched && !size.equals("1"));
  }

  private static @Nullable String lack(Mca mca, boolean hasPeers) {
    Predicate<Identity> self = component -> component.name().equals(SELF);
    Predicate<Identity> forJob = hasPeers ? self.negate() : _ -> true;
    return Stream.of(
            lack(mca, BtlComponent.FRAMEWORK, self, "the rank itself"),
            lack(mca, BtlComponent.FRAMEWORK, forJob, "the other ranks"),
            lack(mca, PmlComponent.FRAMEWORK, _ -> true, "messages"),
            lack(mca, CollComponent.FRAMEWORK, forJob, "the world"))
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(null);
  }

  private static Optional<String> lack(
      Mca mca, Framework<?> framework, Predicate<Identity> suits, String subject) {
    StringBuilder reasons = new StringBuilder();
    for (Instance<? extends Component> instance : mca.register(framework)) {
      if (suits.test(instance.identity())) {
        String reason = whyUnfit(instance);
        if (reason == null) {
          return Optional.empty();
        }
        reasons.append("\n  ").append(instance.identity()).append(": ").append(reason);
      }
    }
    return Optional.of(
        "no "
            + framework
            + " component can serve "
            + subject
            + (reasons.isEmpty() ? ": none is installed" : ":" + reasons));
  }

  private static @Nullable String whyUnfit(Instance<? extends Component> instance) {
    try {
      if (instance.state() == ComponentState.OPEN
          || instance.state() == ComponentState.REGISTERED) {
        return instance.component().isSupplement() ? "it only adds to another" : null;
      }
    } catch (McaException _) {
      // It has closed this moment.
    }
    return instance.reason();
  }
}
