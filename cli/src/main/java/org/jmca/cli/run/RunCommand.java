package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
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
import org.jmca.spi.plm.PlmComponent;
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

      Starts a job, on this machine or on the hosts of -H, --hostfile or an allocation.
      PROGRAM is one of:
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
    JobHosts hosts = new JobHosts(line, environment);
    try {
      if (line.threads && !hosts.areAllHere()) {
        throw new CommandFailure(
            "--threads runs on this machine, and the hosts include "
                + hosts.others().getFirst().name());
      }
      return run(line, hosts, args, installation);
    } catch (McaException unusable) {
      throw new CommandFailure(1, String.valueOf(unusable.getMessage()));
    }
  }

  private static int run(RunLine line, JobHosts hosts, List<String> args, Installation installation)
      throws IOException, InterruptedException {
    Map<String, String> environment = System.getenv();
    ParamSources sources = sourcesOf(line);
    ListedExports.addTo(line, sources);
    Duration termGrace = termGrace(sources.get(PlmComponent.SIGKILL_TIMEOUT));
    Planner planner = new Planner(line, installation, environment, hosts, termGrace);
    // Compiling may take long, and Ctrl-C meanwhile should leave no folder.
    JobPlan plan = hosts.areAllHere() ? planner.plan() : null;
    try (FolderHold hold = JobFolders.open(environment).enter(JobIds.newId());
        LauncherComponents components = new LauncherComponents(sources, hold.folder());
        hosts) {
      if (plan == null) {
        hosts.useHelpers(
            components.plm(environment, installation.home(), hosts.others()),
            installation,
            hold.folder(),
            termGrace);
        plan = planner.plan();
      }
      PlmModule plm = components.plm(environment, installation.home(), List.of());
      return Job.run(
          plan,
          hold.folder(),
          plm,
          hosts.helpers(),
          line.report == null
              ? null
              : reportOf(line, line.report, args, components.reportingHook()));
    }
  }

  /** By default a job is gone within a second of SIGTERM, and the killing takes some of that. */
  private static Duration termGrace(int seconds) {
    return seconds == 1 ? Duration.ofMillis(750) : Duration.ofSeconds(seconds);
  }

  private static ParamSources sourcesOf(RunLine line) {
    try {
      return ParamSources.ofProcess(
          ParamSources.launchEnvironment(line.parameters, line.tuneFiles));
    } catch (McaException malformed) {
      throw new CommandFailure(String.valueOf(malformed.getMessage()));
    }
  }

  private static Job.Epilogue reportOf(
      RunLine line, Path file, List<String> args, ReportingHook hook) {
    String name = line.jobName == null ? "jmca job" : line.jobName;
    int size = line.segments.stream().mapToInt(segment -> segment.count).sum();
    return new ReportFile(hook, file, name, "jmca run " + ShellWords.join(args), size);
  }
}
