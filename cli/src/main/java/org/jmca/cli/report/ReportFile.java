package org.jmca.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jmca.cli.CommandFailure;
import org.jmca.cli.job.Job;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.report.RankReport;

/** Where the page goes. An older page stays until there is a new one. */
public final class ReportFile implements Job.Epilogue {
  private final Path file;
  private final String name;
  private final String command;
  private final int size;

  public ReportFile(Path file, String name, String command, int size) {
    this.file = file;
    this.name = name;
    this.command = command;
    this.size = size;
  }

  /** Refuses a file that cannot be written, so that a long job does not end without its page. */
  public static Path writable(String name) {
    Path file = Path.of(name).toAbsolutePath();
    try {
      if (name.isBlank() || name.endsWith("/") || Files.isDirectory(file)) {
        throw refusal(name, "it is a folder, or no name");
      } else if (name.endsWith(".java") || name.endsWith(".jar")) {
        throw refusal(name, "that looks like the program. Name the page first: --report FILE.html");
      } else if (!Files.exists(file)) {
        if (!Files.isDirectory(file.resolveSibling("."))) {
          throw refusal(name, "there is no folder " + file.getParent());
        }
        Files.delete(Files.write(file, new byte[0]).toRealPath());
      } else if (!Files.isWritable(file)) {
        throw refusal(name, "it is read-only");
      }
    } catch (IOException e) {
      throw refusal(name, e.toString());
    }
    return file;
  }

  @Override
  public int run(Path jobFolder, int status, String failure) {
    try {
      List<RankReport> ranks = new ArrayList<>();
      for (int rank = 0; rank < size; rank++) {
        Path left = RankReport.file(jobFolder, rank);
        if (Files.exists(left)) {
          ranks.add(RankReport.read(left));
        }
      }
      if (ranks.isEmpty()) {
        System.err.println(
            "jmca: no report was written to " + file + ", as no rank got through MPI.Init");
        return status;
      }
      Files.write(
          file, Page.of(new Run(name, command, size, status, failure, ranks)).getBytes(UTF_8));
      if (status != 0) {
        System.err.println("jmca: " + file + " shows the job up to its failure");
      }
      return status;
    } catch (IOException | ControlException e) {
      System.err.println("jmca: cannot write the report " + file + ": " + e);
      return status == 0 ? 1 : status;
    }
  }

  private static CommandFailure refusal(String name, String reason) {
    return new CommandFailure("--report cannot write '" + name + "': " + reason);
  }
}
