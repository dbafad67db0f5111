package org.jmca.plm.slurm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.launch.Executables;

/** Reaches each host of a Slurm allocation as a step of one task, so that Slurm accounts for it. */
@McaComponent(framework = "plm", name = "slurm", priority = 8, onDemand = true)
public final class SlurmComponent implements PlmComponent {
  private static final Param<String> ARGS =
      Param.string("args", "", "Further arguments of srun.").level(2);

  /** The task gets all that the job has on its node, since the ranks are its children. */
  private static final List<String> STEP =
      List.of(
          "--nodes=1", "--ntasks=1", "--overlap", "--mpi=none", "--cpu-bind=none", "--export=ALL");

  /** The allocation's wishes for each task, and for srun's output, which are not for this step. */
  private static final String NOT_FOR_THE_STEP =
      "(SLURM|SRUN)_(.*_PER_TASK|NTASKS_PER_.*|DISTRIBUTION|LABELIO|UNBUFFEREDIO|STD(IN|OUT|ERR)MODE)";

  private record SlurmModule(List<String> srun) implements PlmModule {
    @Override
    public Process startOn(RemoteHost host, List<String> words) throws IOException {
      ProcessBuilder step = new ProcessBuilder(new ArrayList<>(srun));
      step.command().add("--nodelist=" + host.name());
      // The ranks still get them, as those on the launcher's host do.
      step.command().add("/usr/bin/env");
      for (String name : List.copyOf(step.environment().keySet())) {
        if (name.matches(NOT_FOR_THE_STEP)) {
          step.command().add(name + "=" + step.environment().remove(name));
        }
      }
      step.command().addAll(words);
      return step.start();
    }
  }

  @Override
  public Offer<PlmModule> query(PlmContext context) {
    if (context.otherHosts().isEmpty()) {
      return Offer.decline("it is for other hosts");
    }
    if (!context.environment().containsKey("SLURM_JOB_ID")) {
      return Offer.decline("this is no Slurm allocation");
    }
    Optional<Path> srun = Executables.find("srun", context.environment());
    if (srun.isEmpty()) {
      return Offer.decline("there is no program srun");
    }
    List<String> command = new ArrayList<>();
    // srun would answer a signal to the launcher's process group by killing its step.
    Executables.find("setsid", context.environment())
        .ifPresent(setsid -> command.add(setsid.toString()));
    command.add(srun.get().toString());
    command.addAll(STEP);
    if (!context.get(ARGS).isBlank()) {
      command.addAll(List.of(context.get(ARGS).strip().split("\\s+", -1)));
    }
    return Offer.of(new SlurmModule(command));
  }
}
