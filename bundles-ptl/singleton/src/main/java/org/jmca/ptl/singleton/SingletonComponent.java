package org.jmca.ptl.singleton;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;

/** Makes a JVM that no launcher started a job of one rank. */
@McaComponent(framework = "ptl", name = "singleton", priority = 1)
public final class SingletonComponent implements PtlComponent {
  private static final Param<Boolean> SEPARATE_TASKS =
      Param.bool(
          "separate_tasks",
          false,
          "Run as a job of one rank even when a scheduler has started several tasks.");

  @Override
  public Offer<PtlModule> query(PtlContext context) {
    String siblings =
        context.get(SEPARATE_TASKS) ? null : SiblingTasks.describe(context.environment());
    return siblings != null
        ? Offer.decline(siblings)
        : Offer.of(new SingletonModule(context.environment()));
  }
}
