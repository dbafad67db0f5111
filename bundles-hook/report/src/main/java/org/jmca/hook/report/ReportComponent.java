package org.jmca.hook.report;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.HookModule;
import org.jmca.spi.hook.ReportingHook;

/** Keeps each rank's figures, and makes a page of them when the job has ended. */
@McaComponent(framework = "hook", name = "report", priority = 10, onDemand = true)
public final class ReportComponent implements ReportingHook {
  @Override
  public Offer<HookModule> query(HookContext context) {
    return context.get(REPORT)
        ? Offer.of(new ReportModule(context.job(), context.figures(), context.log()))
        : Offer.decline("the job was started without --report");
  }

  @Override
  public Optional<String> page(EndedJob job) throws IOException {
    List<RankReport> ranks = RankReport.readAll(job.folder(), job.size());
    return ranks.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Page.of(
                new Run(
                    job.name(), job.command(), job.size(), job.status(), job.failure(), ranks)));
  }
}
