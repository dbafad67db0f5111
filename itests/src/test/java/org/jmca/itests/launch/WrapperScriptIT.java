package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plain java in a program that is not Java is jmca java. */
class WrapperScriptIT {
  private static final String HELLO = Hello.class.getName();
  private static final Path CLASSES = Distribution.TEST_CLASSES;

  @TempDir Path folder;

  private Path script(String name, String body) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true);
    return file;
  }

  @Test
  void ranksJoinOneJobWhateverJavaThePathHad() throws IOException {
    Path old = script("old/java", "echo too old; exit 3").getParent();
    Path plain = script("plain", "exec java -Xmx200m -XX:TieredStopAtLevel=1 \"$@\"");
    Path careful =
        script(
            "careful",
            """
            JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")
            "$JAVA_HOME/bin/javac" -version >/dev/null && test -x "$JAVA_HOME/bin/jar" || exit 5
            ls "$JAVA_HOME"/lib/server/libjvm.* "$JAVA_HOME/include/jni.h" >/dev/null || exit 6
            export JAVA_HOME PATH="$JAVA_HOME/bin:$PATH"
            unset JMCA_JAVA_HOME
            "$JAVA_HOME/bin/java" -version 2>&1 | grep -q 'version "%d' || exit 4
            "$JAVA_HOME/bin/java" "$@"
            """
                .formatted(Runtime.version().feature()));
    Outcome outcome =
        Launch.jmca("run", "-n", 1, plain, "-cp", CLASSES, HELLO, "a b")
            .args(":", "-n", 1, careful, "-cp", CLASSES, HELLO)
            .args(":", "-n", 1, "env", "CLASSPATH=" + CLASSES, "java", HELLO)
            .env("PATH", old + ":" + System.getenv("PATH"))
            .env("JMCA_JAVA_HOME", System.getProperty("java.home"))
            .run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrder("hello 0/3 sum 3 <a b>", "hello 1/3 sum 3", "hello 2/3 sum 3");
  }

  @Test
  void theApiReachesTheScriptAndTheJvmSeesTheUsersPath() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Show.java"),
            """
            void main(String[] args) {
              String[] own = mpi.MPI.Init(args);
              IO.println(mpi.MPI.COMM_WORLD.Size() + " " + List.of(own) + System.getenv("PATH"));
              mpi.MPI.Finalize();
            }
            """);
    // The JDK is found on the PATH, behind our java.
    String path = System.getProperty("java.home") + "/bin:" + System.getenv("PATH");
    Launch job =
        Launch.jmca("run", "--api", "mpj", "-n", 2, "sh", script("go", "java \"$@\""), source, "x");
    assertThat(job.env("PATH", path).env("JAVA_HOME", "").run().assertClean().lines())
        .containsExactly("2 [x]" + path, "2 [x]" + path);
  }
}
