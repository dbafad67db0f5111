package org.jmca.cli.job;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jmca.base.util.ResourceShortages;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.spi.plm.RankCommand;
import org.jmca.spi.plm.RankProcesses;
import org.jspecify.annotations.Nullable;

/** Starts the processes of a plan, each with its link variables, its input and its output. */
final class RankStarter {
  /** Two pipes and a link. The rest is enough for the launcher's own files, and for a rank's. */
  private static final int DESCRIPTORS_PER_RANK = 3;

  private static final int OTHER_DESCRIPTORS = 100;

  private final JobPlan plan;
  private final RankProcesses processes;
  private final JobOutput output;
  private final JobPlan.Link link;
  private final List<OutputStream> piped = new ArrayList<>();

  RankStarter(JobPlan plan, RankProcesses processes, JobOutput output, JobPlan.Link link) {
    this.plan = plan;
    this.processes = processes;
    this.output = output;
    this.link = link;
  }

  /**
   * The listener hears of the process as soon as it runs. Returns why it could not start, or null.
   */
  @Nullable Failure start(RankState rank, Consumer<Process> onStart) {
    boolean merges = plan.output().has(OutputStyle.Flag.MERGE_STDERR_TO_STDOUT);
    RankCommand command =
        plan.ranks()
            .get(rank.rank)
            .toCommand(rank.rank, link.variablesOf(rank.rank), inputOf(rank), merges);
    try {
      Process process = processes.start(command);
      onStart.accept(process);
      output.connect(rank, process);
      if (command.input() == RankCommand.Input.PIPED) {
        piped.add(process.getOutputStream());
      }
      return null;
    } catch (IOException e) {
      return Failure.outside(ProcessExit.CANNOT_START, rank.report("could not start: " + why(e)));
    }
  }

  /** Once all have started. */
  void feedInput() {
    if (!piped.isEmpty()) {
      InputCopier.start(piped);
    }
  }

  private RankCommand.Input inputOf(RankState rank) {
    if (plan.stdinRank() == rank.rank) {
      return rank.isRemote() ? RankCommand.Input.PIPED : RankCommand.Input.INHERITED;
    }
    return plan.stdinRank() == JobPlan.EVERY_RANK
        ? RankCommand.Input.PIPED
        : RankCommand.Input.NONE;
  }

  private String why(IOException notStarted) {
    String shortage = ResourceShortages.ofDescriptors(notStarted);
    int needed = DESCRIPTORS_PER_RANK * plan.ranks().size() + OTHER_DESCRIPTORS;
    return shortage == null ? notStarted.toString() : shortage + " to at least " + needed;
  }
}
