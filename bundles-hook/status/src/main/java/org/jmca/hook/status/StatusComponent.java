package org.jmca.hook.status;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.HookModule;
import org.jmca.spi.hook.RankSnapshot;

/** Answers {@code jmca ctl status} with a snapshot of every rank. */
@McaComponent(framework = "hook", name = "status", priority = 20, onDemand = true)
public final class StatusComponent implements HookComponent {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(5);

  private record SnapshotRequest() {}

  private record StatusModule(HookContext context) implements HookModule {
    @Override
    public String status(boolean json) {
      List<Integer> all = IntStream.range(0, context.job().size()).boxed().toList();
      StatusPage page =
          new StatusPage(
              context.job(),
              context.ask(all, new SnapshotRequest(), RankSnapshot.class, ANSWER_TIME));
      return json ? page.json() : page.text();
    }
  }

  @Override
  public Offer<HookModule> query(HookContext context) {
    context.serve(SnapshotRequest.class, RankSnapshot.class, _ -> context.waits().snapshot(0));
    return Offer.of(new StatusModule(context));
  }
}
