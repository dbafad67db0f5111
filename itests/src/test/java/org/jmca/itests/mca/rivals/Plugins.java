package org.jmca.itests.mca.rivals;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.HookModule;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.Program;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.spi.plm.SpawnedJob;

/** Components as somebody else would write them. */
public final class Plugins {
  private Plugins() {}

  /** Tells of its events, and asks the other ranks for their numbers. */
  @McaComponent(framework = "hook", name = "teller", priority = 100)
  public static final class Teller implements HookComponent {
    private record Question() {}

    private record Answer(int rank) {}

    @Override
    public Offer<HookModule> query(HookContext context) {
      int rank = context.job().rank();
      context.serve(Question.class, Answer.class, _ -> new Answer(rank));
      return Offer.of(
          new HookModule() {
            @Override
            public void start() {
              System.out.println("teller starts on " + rank);
            }

            @Override
            public void onFinalize() {
              throw new IllegalStateException("a fault of the teller");
            }

            @Override
            public String status(boolean json) {
              return "told by "
                  + context
                      .ask(List.of(0, 1), new Question(), Answer.class, Duration.ofMinutes(1))
                      .stream()
                      .map(answer -> answer.value().rank())
                      .toList();
            }
          });
    }
  }

  /** Starts nothing, and says so. */
  @McaComponent(framework = "plm", name = "idle", priority = 100)
  public static final class Idle implements PlmComponent, PlmModule {
    @Override
    public Offer<PlmModule> query(PlmContext context) {
      return Offer.of(this);
    }

    @Override
    public RankProcesses launch(Path jobFolder) throws IOException {
      throw new IOException("plm/idle launches nothing");
    }

    @Override
    public SpawnedJob spawn(List<Program> programs, String parentPort, Path jobFolder)
        throws IOException {
      throw new IOException("plm/idle does not spawn " + programs.getFirst().command());
    }
  }
}
