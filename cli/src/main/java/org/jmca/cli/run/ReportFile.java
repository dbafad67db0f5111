package org.jmca.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.job.Job;
import org.jmca.spi.hook.ReportingHook;

/** Where the page goes. An older page stays until there is a new one. */
final class ReportFile implements Job.Epilogue {
  private final ReportingHook hook;
  private final Path file;
  private final String name;
  private final String command;
  private final int size;

  ReportFile(ReportingHook hook, Path file, String name, String command, int size) {
    this.hook = hook;
    this.file = file;
    this.name = name;
    this.command = command;
    this.size = size;
  }

  /** Refuses a file that cannot be written, so that a long job does not end without its page. */
  static Path writable(String name) {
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
      Optional<String> page =
          hook.page(new ReportingHook.EndedJob(name, command, size, status, failure, jobFolder));
      if (page.isEmpty()) {
        System.err.println(
            "jmca: no report was written to " + file + ", as no rank got through MPI.Init");
        return status;
      }
      Files.write(file, page.get().getBytes(UTF_8));
      if (status != 0) {
        System.err.println("jmca: " + file + " shows the job up to its failure");
      }
      return status;
    } catch (IOException e) {
      System.err.println("jmca: cannot write the report " + file + ": " + e);
      return status == 0 ? 1 : status;
    }
  }

  private static CommandFailure refusal(String name, String reason) {
    return new CommandFailure("--report cannot write '" + name + "': " + reason);
  }
}
