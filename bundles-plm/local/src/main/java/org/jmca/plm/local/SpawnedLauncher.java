package org.jmca.plm.local;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jmca.spi.plm.Program;
import org.jmca.spi.plm.SpawnedJob;
import org.jmca.support.launch.LaunchProtocol;

/**
 * The {@code jmca run} of a spawned job. It ends that job when it reads a byte, or, unless another
 * launcher has adopted it, when its standard input closes with this process.
 */
final class SpawnedLauncher implements SpawnedJob {
  private static final String PROPERTY = "jmca.";

  /** Of this job's start-up cache. The components may have changed since. */
  private static final String LINKED_COMPONENTS = "jmca-linked.jar";

  private final Process launcher;
  private final Path reportFile;
  private volatile boolean killed;

  SpawnedLauncher(
      List<Program> programs,
      String port,
      Path installation,
      Path jobFolder,
      Map<String, String> environment)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(installation.resolve("bin/jmca").toString(), "run", "--stdin", "none"));
    // The spawner may have asked for a ptl by name, which need not suit its spawn.
    command.addAll(List.of("--mca", "ptl", "tcp", "--mca", "plm", ""));
    for (Program program : programs) {
      command.addAll(RunArguments.segment(program));
      command.add(":");
    }
    command.removeLast();
    reportFile = Files.createTempFile(jobFolder, "spawned-", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.INHERIT)
            .redirectError(Redirect.INHERIT);
    Map<String, String> variables = builder.environment();
    variables.putAll(environment);
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith(PROPERTY) && !name.equals("jmca.home")) {
        variables.put("JMCA_MCA_" + name.substring(PROPERTY.length()), System.getProperty(name));
      }
    }
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("CLASSPATH", programClassPath(installation));
    variables.put(LaunchProtocol.PARENT_VARIABLE, port);
    variables.put(LaunchProtocol.REPORT_VARIABLE, reportFile.toString());
    launcher = builder.start();
  }

  @Override
  public int await() {
    return launcher.onExit().join().exitValue();
  }

  @Override
  public String report() {
    try {
      return Files.readString(reportFile);
    } catch (IOException _) {
      return "";
    }
  }

  @Override
  public void stopListening() {
    try {
      Files.deleteIfExists(reportFile);
    } catch (IOException _) {
      // The job's folder goes soon, and the file with it.
    }
  }

  @Override
  public boolean wasKilled() {
    return killed;
  }

  @Override
  public void kill() {
    killed = true;
    try (OutputStream order = launcher.getOutputStream()) {
      order.write(0);
    } catch (IOException _) {
      launcher.destroy();
    }
  }

  /** This JVM's class path, for any working folder, without what {@code jmca run} adds. */
  private static String programClassPath(Path installation) {
    return Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .filter(
            entry ->
                !entry.startsWith(installation.resolve("lib"))
                    && !entry.endsWith(LINKED_COMPONENTS))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }
}
