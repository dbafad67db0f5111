package org.jmca.itests.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.support.launch.JobFolders;

/** A command that has started. Closing it ends whatever is left of it, and nothing else. */
public final class Running implements AutoCloseable {
  /** Every process of the command inherits this variable, which tells it from other jobs'. */
  private static final String MARK = "JMCA_TEST_MARK";

  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration LAST_PROCESS = Duration.ofSeconds(10);

  private final Launch launch;
  private final Path scratch;
  private final Process process;
  private final long deadline;

  Running(Launch launch) {
    this.launch = launch;
    try {
      scratch = Files.createTempDirectory("it");
      ProcessBuilder builder =
          new ProcessBuilder(launch.words())
              .directory(launch.workingFolder == null ? null : launch.workingFolder.toFile())
              .redirectOutput(scratch.resolve("out").toFile())
              .redirectError(scratch.resolve("err").toFile());
      Map<String, String> environment = builder.environment();
      environment.keySet().removeIf(name -> name.matches("(JMCA|OMPI)_MCA_.*|CLASSPATH"));
      environment.put("JAVA_HOME", System.getProperty("java.home"));
      environment.put("XDG_CACHE_HOME", Distribution.TEST_CLASSES.resolveSibling("cache") + "");
      if (launch.emptyEnvironment) {
        environment.clear();
      }
      environment.put(MARK, scratch.toString());
      environment.put(JobFolders.TMPDIR_VARIABLE, Files.createDirectory(tmp()).toString());
      environment.putAll(launch.variables);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    deadline = System.nanoTime() + launch.limit.toNanos();
  }

  public Process process() {
    return process;
  }

  /** Its {@code JMCA_TMPDIR}. */
  public Path tmp() {
    return scratch.resolve("t");
  }

  /** A jmca command, such as {@code ctl}, that sees this job and no other. */
  public Launch jmca(Object... args) {
    return Launch.jmca(args).env(JobFolders.TMPDIR_VARIABLE, tmp());
  }

  /** Runs {@code jmca ctl}, which must succeed, and returns what it has printed. */
  public String ctl(Object... words) {
    return jmca("ctl").args(words).run().assertClean().out();
  }

  /** The sockets that {@code jmca ctl} would call, for a test that must not wait for its start. */
  public List<ToolSocket> toolSockets() throws IOException {
    return ToolSocket.find(folders().running().getFirst());
  }

  /** Standard output so far. */
  public String out() {
    return read(scratch.resolve("out"));
  }

  public String err() {
    return read(scratch.resolve("err"));
  }

  /** Waits until this many whole lines of standard output contain a text, and returns them. */
  public List<String> awaitLines(String text, int count) {
    awaitThat(count + " lines with '" + text + "'", () -> linesWith(text).size() >= count);
    return linesWith(text);
  }

  /** Waits for a condition, and fails if the command ends or runs out of time first. */
  public void awaitThat(String what, BooleanSupplier condition) {
    boolean[] held = {false}; // It may hold only for a moment.
    holdsBy(
        deadline,
        () -> {
          boolean ended = !process.isAlive();
          held[0] = condition.getAsBoolean();
          return held[0] || ended;
        });
    if (!held[0]) {
      fail("Waited in vain for %s from %s", what, outcome());
    }
  }

  /** Writes to its standard input. */
  public void type(String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a signal, such as {@code INT}, to processes of this command. */
  public void signal(String name, long... pids) {
    Launch kill = Launch.command("/bin/sh", "-c", "kill -s \"$@\"", "kill", name);
    for (long pid : pids) {
      assertThat(isOurs(pid)).as("process %d is of this command", pid).isTrue();
      kill.args(pid);
    }
    kill.run();
  }

  /** Closes its input, waits for its end, and fails if it has left a process or a file. */
  public Outcome await() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!holdsBy(deadline, () -> !process.isAlive())) {
      fail("Still running after %s: %s", launch.limit, outcome());
    }
    holdsBy(System.nanoTime() + LAST_PROCESS.toNanos(), () -> processes().isEmpty());
    Outcome outcome = outcome();
    assertThat(processes().stream().map(ProcessHandle::info))
        .as("processes left by %s", outcome)
        .isEmpty();
    if (launch.clearedByNextJob) {
      holdsBy(System.nanoTime() + LAST_PROCESS.toNanos(), this::nextJobLeavesNothing);
    }
    assertThat(leftFiles()).as("files left by %s", outcome).isEmpty();
    return outcome;
  }

  /** Its live processes, orphans included. */
  public List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses().filter(other -> isOurs(other.pid())).toList();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    processes().forEach(ProcessHandle::destroyForcibly);
    try {
      JobFolders.remove(scratch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A killed rank holds its folder until somebody has reaped it. */
  private boolean nextJobLeavesNothing() {
    try {
      folders().enter("next").close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return leftFiles().isEmpty();
  }

  private JobFolders folders() throws IOException {
    return JobFolders.open(Map.of(JobFolders.TMPDIR_VARIABLE, tmp().toString()));
  }

  private boolean isOurs(long pid) {
    if (!Files.exists(Path.of("/proc/self/environ"))) {
      return (pid == process.pid() && process.isAlive())
          || process.descendants().anyMatch(child -> child.pid() == pid);
    }
    try {
      String environment = Files.readString(Path.of("/proc/" + pid + "/environ"), ISO_8859_1);
      return environment.contains(MARK + "=" + scratch + "\0");
    } catch (IOException _) {
      return false; // It has ended, or is another user's.
    }
  }

  /** Job folders, and shared memory that is named after a job of this process. */
  private List<Path> leftFiles() {
    List<Path> left = new ArrayList<>();
    for (Path entry : list(tmp())) {
      left.addAll(Files.isDirectory(entry) ? list(entry) : List.of(entry));
    }
    left.removeIf(entry -> entry.endsWith(JobFolders.CACHE));
    for (Path shared : list(Path.of("/dev/shm"))) {
      if (shared.getFileName().toString().matches("jmca(.*\\D)?" + process.pid() + "-.*")) {
        left.add(shared);
      }
    }
    return left;
  }

  private List<String> linesWith(String text) {
    String out = out();
    String whole = out.substring(0, out.lastIndexOf('\n') + 1);
    return whole.lines().filter(line -> line.contains(text)).toList();
  }

  private Outcome outcome() {
    return new Outcome(launch.command, process.isAlive() ? -1 : process.exitValue(), out(), err());
  }

  private static boolean holdsBy(long deadline, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }

  private static List<Path> list(Path folder) {
    return Optional.ofNullable(folder.toFile().list()).stream()
        .flatMap(Stream::of)
        .map(folder::resolve)
        .toList();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
