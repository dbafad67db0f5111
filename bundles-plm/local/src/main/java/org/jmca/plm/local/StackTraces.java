package org.jmca.plm.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the ranks' JVMs for their stacks, through jcmd, which works whatever a rank is doing. */
final class StackTraces {
  private static final long LIMIT_SECONDS = 15;

  private StackTraces() {}

  static String of(Process process, Path scratch) {
    if (!process.isAlive()) {
      return "has ended.";
    }
    // Only a JVM may be asked: jcmd's signal would end any other program.
    Optional<ProcessHandle> jvm =
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
            .filter(candidate -> candidate.info().command().orElse("").endsWith("/java"))
            .findFirst();
    if (jvm.isEmpty()) {
      return "runs no JVM.";
    }
    try {
      return "is at:\n" + threadDump(jvm.get(), scratch);
    } catch (IOException | InterruptedException e) {
      return "gave no stack: " + e.getMessage();
    }
  }

  private static String threadDump(ProcessHandle jvm, Path file)
      throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process asking =
        new ProcessBuilder(jcmd, "-J-XX:TieredStopAtLevel=1", jvm.pid() + "", "Thread.print")
            .redirectErrorStream(true)
            .redirectOutput(file.toFile())
            .start();
    if (!asking.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
      asking.destroyForcibly().waitFor();
      throw new IOException("no answer in " + LIMIT_SECONDS + " s");
    }
    String dump = new String(Files.readAllBytes(file), UTF_8);
    if (asking.exitValue() != 0) {
      throw new IOException(dump.lines().skip(1).findFirst().orElse("jcmd failed"));
    }
    return Stream.of(dump.split("\n\n"))
        .filter(StackTraces::isProgramThread)
        .map(thread -> thread.replaceFirst("\" #.*", "\""))
        .collect(Collectors.joining("\n"));
  }

  /** Leaves out the JVM's own threads and ours, unless they are in a call of package mpi. */
  private static boolean isProgramThread(String thread) {
    boolean daemon =
        !thread.startsWith("\"rank-") && thread.lines().findFirst().orElse("").contains(" daemon ");
    return thread.startsWith("\"") && thread.contains(daemon ? "\tat mpi." : "\tat ");
  }
}
