package org.jmca.itests.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A command to run as a user would, with a time limit and a check for leftovers.
 *
 * <pre>{@code
 * Launch.job(4, Ring.class, "arg").mca("btl", "sm").run().assertClean().lines()
 * }</pre>
 *
 * <p>Each has a temporary folder of its own for job folders, so jobs beside it do not disturb it.
 */
public final class Launch {
  private static final int FIRST_OPTION = 2;
  private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

  final List<String> command;
  final Map<String, String> variables = new HashMap<>();
  Duration limit = Duration.ofSeconds(120);
  Path workingFolder;
  boolean emptyEnvironment;
  private boolean optimised;
  boolean clearedByNextJob;

  private Launch(Stream<?> words) {
    this.command = new ArrayList<>(words.map(String::valueOf).toList());
  }

  /** {@code jmca run} of a class of the test sources. */
  public static Launch job(int ranks, Class<?> main, Object... args) {
    return jmca("run", "-n", ranks, "-cp", Distribution.TEST_CLASSES, main.getName()).args(args);
  }

  /** {@code jmca java} of a class of the test sources: a job of one rank, with no launcher. */
  public static Launch singleton(Class<?> main, Object... args) {
    return jmca("java", "-cp", Distribution.TEST_CLASSES, main.getName()).args(args);
  }

  public static Launch jmca(Object... args) {
    return command(Distribution.bin("jmca")).args(args);
  }

  /** Any program, such as another launcher. */
  public static Launch command(Object... words) {
    return new Launch(Stream.of(words));
  }

  /** Adds words at the end. */
  public Launch args(Object... args) {
    Stream.of(args).map(String::valueOf).forEach(command::add);
    return this;
  }

  /** Adds options right after jmca's verb. */
  public Launch options(Object... options) {
    command.addAll(FIRST_OPTION, Stream.of(options).map(String::valueOf).toList());
    return this;
  }

  /** Sets a parameter through the environment, which works under any launcher. */
  public Launch mca(String name, Object value) {
    return env("JMCA_MCA_" + name, value);
  }

  public Launch env(String name, Object value) {
    variables.put(name, String.valueOf(value));
    return this;
  }

  /** Passes on only what {@link #env} sets, and the harness's own two variables. */
  public Launch withEmptyEnvironment() {
    emptyEnvironment = true;
    return this;
  }

  /** For a launcher that kills every rank: folders may stay, if the next job removes them. */
  public Launch clearedByNextJob() {
    clearedByNextJob = true;
    return this;
  }

  /** Has Felix load every component, for a program that gives the container commands. */
  public Launch withNothingLinked() {
    return mca("mca_base_component_path", Distribution.unlinkedComponents());
  }

  /** Keeps the JVM's optimising compiler on, as users have it. */
  public Launch optimised() {
    optimised = true;
    return this;
  }

  /**
   * The words to start. The optimising compiler is a quarter of a short job's work, so it is off.
   */
  List<String> words() {
    List<String> words = new ArrayList<>(command);
    int verb = words.indexOf(Distribution.bin("jmca").toString()) + 1;
    boolean java = words.stream().anyMatch(word -> word.equals("-cp") || word.endsWith(".java"));
    if (!optimised && verb > 0 && java && !words.contains("sh") && !words.contains(":")) {
      switch (words.get(verb)) {
        case "run" -> words.add(verb + 1, "-J" + QUICK_COMPILER);
        case "java" -> words.add(verb + 1, QUICK_COMPILER);
        default -> {}
      }
    }
    return words;
  }

  public Launch in(Path folder) {
    workingFolder = folder;
    return this;
  }

  public Launch limit(Duration newLimit) {
    limit = newLimit;
    return this;
  }

  /** Starts it, for a test that acts on a running job. Close the result. */
  public Running start() {
    return new Running(this);
  }

  /** Runs it to its end with no input. */
  public Outcome run() {
    try (Running running = start()) {
      return running.await();
    }
  }
}
