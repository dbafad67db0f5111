package org.jmca.plm.local;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.ShellWords;
import org.jspecify.annotations.Nullable;

/**
 * A JDK home whose java is the shim, for scripts that work out JAVA_HOME from where java is. All
 * else in it links to the real JDK. It is in the job's folder, since each job may have another JDK.
 */
final class ShimHome {
  /** {@code bin/jmca} knows this name. */
  private static final String NAME = "jdk";

  /** The link by which {@code lib/find-jdk.sh} gets back to the real JDK. */
  private static final String REAL_HOME = ".jmca-real";

  private ShimHome() {}

  /** Makes the home at the first call. Null where there can be none; the bare shim serves then. */
  static @Nullable Path binIn(Path jobFolder, Path installation) throws IOException {
    Path home = jobFolder.resolve(NAME);
    if (home.toString().contains(File.pathSeparator)
        || !home.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return null;
    }
    Path java = home.resolve("bin/java");
    if (!Files.exists(home)) {
      Path jdk = Path.of(System.getProperty("java.home"));
      linkAllBut("bin", jdk, home);
      linkAllBut("java", jdk.resolve("bin"), home.resolve("bin"));
      Files.createSymbolicLink(home.resolve(REAL_HOME), jdk);
      writeJava(java, installation);
    }
    return Files.isExecutable(java) ? home.resolve("bin") : null;
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectory(to);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(from)) {
      for (Path entry : entries) {
        if (!entry.endsWith(name)) {
          Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
        }
      }
    }
  }

  /** No link, which {@code readlink -f} would follow out of this home. */
  private static void writeJava(Path file, Path installation) throws IOException {
    String source =
        ShellWords.join(
            List.of(".", installation.resolve(LaunchProtocol.ENVIRONMENT_SCRIPT).toString()));
    String exec =
        ShellWords.join(
            List.of("exec_whole", installation.resolve(LaunchProtocol.SHIM).toString()));
    Files.writeString(file, "#!/bin/sh\n" + source + "\n" + exec + " \"$@\"\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
