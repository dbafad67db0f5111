package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jmca.base.McaException;
import org.jmca.base.container.ParamSources;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JdkWarmUp;
import org.jmca.cli.job.Job;
import org.jmca.cli.job.JobPlan;
import org.jmca.spi.hook.ReportingHook;
import org.jmca.spi.plm.PlmModule;
import org.jmca.support.launch.FolderHold;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;
import org.jmca.support.launch.ShellWords;

/** {@code jmca run}, which is also {@code mpirun} and {@code mpiexec}. */
public final class RunCommand implements Command {
  private static final String HELP =
      """
      Usage: jmca run [options] PROGRAM [arguments] [: [options] PROGRAM [arguments]]...

      Starts a job on this machine. PROGRAM is one of:
        File.java                   Compiled once, then kept in a cache.
        app.jar                     A jar that names its Main-Class.
        -cp PATH Main               A class.
        java ...                    As jmca java ...
        anything else               An executable, such as a script that starts the JVM.

      Options take one dash or two. After a colon, the next program has its own -n, -cp, -J, -x,
      --api and --wdir.
        -J<option>                  Give an option to each rank's JVM, as in -J-Xmx2g.
      """;

  @Override
  public int run(List<String> args, Installation installation)
      throws IOException, InterruptedException {
    Map<String, String> environment = System.getenv();
    RunLine line = new RunLine(args, environment);
    if (line.help) {
      System.out.print(HELP + RunLine.OPTIONS.help());
      return 0;
    }
    if (line.version) {
      System.out.println("jmca " + installation.version());
      return 0;
    }
    JdkWarmUp.start();
    JobPlan plan = new Planner(line, installation, environment).plan();
    String nodes = environment.getOrDefault("SLURM_JOB_NUM_NODES", "1");
    if (!nodes.equals("1") && !environment.containsKey("SLURM_STEP_ID")) {
      System.err.println(
          "jmca: warning: Slurm allocated "
              + nodes
              + " nodes, and jmca run uses only this one. For all: srun --mpi=pmi2 jmca java ...");
    }

    ParamSources sources =
        ParamSources.ofProcess(ParamSources.launchEnvironment(line.parameters, line.tuneFiles));
    try (FolderHold hold = JobFolders.open(environment).enter(JobIds.newId());
        LauncherComponents components = new LauncherComponents(sources, hold.folder())) {
      PlmModule plm = components.plm(environment, installation.home());
      return Job.run(
          plan,
          hold.folder(),
          plm,
          line.report == null
              ? null
              : reportOf(line, line.report, args, components.reportingHook()));
    } catch (McaException unusable) {
      throw new CommandFailure(1, String.valueOf(unusable.getMessage()));
    }
  }

  private static Job.Epilogue reportOf(
      RunLine line, Path file, List<String> args, ReportingHook hook) {
    String name = line.jobName == null ? "jmca job" : line.jobName;
    int size = line.segments.stream().mapToInt(segment -> segment.count).sum();
    return new ReportFile(hook, file, name, "jmca run " + ShellWords.join(args), size);
  }
}
