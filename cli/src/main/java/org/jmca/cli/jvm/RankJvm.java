package org.jmca.cli.jvm;

import java.util.ArrayList;
import java.util.List;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.support.launch.MpjArguments;

/**
 * The command of a program's JVM, in parts.
 *
 * @param start the java command with its options and its class path
 * @param program the main class, or what else java takes in its place
 */
public record RankJvm(List<String> start, List<String> program, List<String> arguments, Api api) {
  private static final String THREAD_MAIN = "org.jmca.runtime.threads.ThreadMain";

  private static final int CROWD = 32;

  /**
   * Start-up code runs once in each of many ranks, which must not make it look worth optimising.
   */
  private static final List<String> LATER_OPTIMISING =
      List.of(
          "-XX:Tier4InvocationThreshold=100000",
          "-XX:Tier4MinInvocationThreshold=12000",
          "-XX:Tier4CompileThreshold=300000");

  /** The command of one rank. */
  public List<String> ofRank(int rank, int size) {
    List<String> command = new ArrayList<>(start);
    boolean leading = api == Api.MPJ && !program.isEmpty();
    if (leading) {
      command.add(deviceOption(MpjArguments.PROCESSES));
    }
    command.addAll(program);
    if (leading) {
      command.addAll(MpjArguments.of(rank, size, MpjArguments.PROCESSES));
    }
    command.addAll(arguments);
    return command;
  }

  /** The command of a JVM whose threads are all the ranks. */
  public List<String> ofThreads(int size, int stdinRank, boolean tagged) {
    if (program.size() != 1) {
      throw new CommandFailure("--threads needs a class, a jar or a source file to run");
    }
    List<String> command = new ArrayList<>(start);
    // Each rank loads classes of its own, and the default mark would set off full collections.
    command.add(1, "-XX:MetaspaceSize=512m");
    if (size > CROWD) {
      command.addAll(1, LATER_OPTIMISING);
    }
    if (api == Api.MPJ) {
      command.add(deviceOption(MpjArguments.THREADS));
    }
    command.addAll(
        List.of(THREAD_MAIN, "" + size, "" + stdinRank, "" + tagged, program.getFirst()));
    command.addAll(arguments);
    return command;
  }

  private static String deviceOption(String device) {
    return "-D" + MpjArguments.DEVICE_PROPERTY + "=" + device;
  }
}
