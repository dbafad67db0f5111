package org.jmca.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A running job of workers. It stays up between samples, so a JVM stays warm. */
final class Job implements AutoCloseable {
  /** The time and the garbage of one operation, and the time of one round of them. */
  record Result(double seconds, double garbage, double round) {}

  private final Library library;
  private final Path folder = Files.createTempDirectory("jmca-compare");
  private final List<RandomAccessFile> pipes = new ArrayList<>();
  private final Process process;
  private final BufferedReader answers;

  Job(Library library, Row.Setting setting, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    this.library = library;
    for (int rank = 0; rank < setting.ranks; rank++) {
      String pipe = folder.resolve(Integer.toString(rank)).toString();
      new ProcessBuilder("mkfifo", pipe).inheritIO().start().waitFor();
      // Opened both ways, a pipe does not wait for its reader.
      pipes.add(new RandomAccessFile(pipe, "rw"));
    }
    List<String> command = library.command(setting, "Worker", jmcaOptions);
    command.add(folder.toString());
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    answers = process.inputReader();
    // The next job must not start beside this one.
    run(new Row(setting, "barrier", 0, ""), 1, false);
  }

  Result run(Row row, long rounds, boolean direct) throws IOException {
    String order =
        "%s %d %d %s\n".formatted(row.measure(), row.bytes(), rounds, direct ? "direct" : "array");
    for (RandomAccessFile pipe : pipes) {
      pipe.write(order.getBytes(US_ASCII));
    }
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      String[] words = line.split(" ", -1);
      if (words[0].equals("result")) {
        return new Result(
            Double.parseDouble(words[1]),
            Double.parseDouble(words[2]),
            Double.parseDouble(words[3]));
      }
      System.err.println(line);
    }
    throw new IOException(library.title + " ended in " + row.id());
  }

  @Override
  public void close() throws IOException {
    for (int rank = 0; rank < pipes.size(); rank++) {
      pipes.get(rank).close();
      Files.delete(folder.resolve(Integer.toString(rank)));
    }
    Files.delete(folder);
    // MPICH over TCP sometimes never leaves MPI_Finalize.
    if (process.onExit().completeOnTimeout(process, 3, TimeUnit.SECONDS).join().isAlive()) {
      process.destroy();
      process.onExit().join();
    }
  }
}
