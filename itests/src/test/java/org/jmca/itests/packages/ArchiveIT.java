package org.jmca.itests.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.launch.Hello;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tar.gz, unpacked read-only in a folder with an awkward name, and used through a link. */
class ArchiveIT {
  private static final Path RING = Distribution.CHECKOUT.resolve("examples/Ring.java");

  /** Replaces /dev, for this command alone, with a folder that has the usual devices and no shm. */
  private static final String WITHOUT_SHM =
      """
      mount -t tmpfs none dev
      for device in null zero random urandom; do
        touch dev/$device
        mount --bind /dev/$device dev/$device
      done
      mount --rbind dev /dev
      test ! -e /dev/shm
      exec "$@"
      """;

  @TempDir static Path folder;
  private static Path home;
  private static Path link;

  @BeforeAll
  static void unpack() throws IOException {
    Path archive;
    try (Stream<Path> built = Files.list(Distribution.HOME.getParent())) {
      archive = built.filter(file -> file.toString().endsWith(".tar.gz")).findFirst().get();
    }
    Path programs = Files.createDirectory(folder.resolve("my tools & it's $HOME"));
    Launch.command("tar", "-xzf", archive, "-C", programs).run().assertStatus(0);
    home = programs.resolve("jmca");
    Launch.command("chmod", "-R", "a-w", home).run().assertClean();
    link =
        Files.createSymbolicLink(
            folder.resolve("jmca"), folder.relativize(home.resolve("bin/jmca")));
    Files.createDirectory(folder.resolve("dev"));
  }

  @AfterAll
  static void allowRemoval() {
    Launch.command("chmod", "-R", "u+w", home).run().assertClean();
  }

  private static Outcome ring(Launch command) {
    Outcome outcome = command.args("-n", 2, RING).in(folder).run().assertStatus(0);
    assertThat(outcome.lines()).contains("The token went round 2 ranks and came back as 1");
    return outcome;
  }

  /** Runs a script with mounts of its own, which no other process sees. */
  private static Launch withMounts(String script) {
    Path unshare = Needs.program("unshare");
    Needs.that(Launch.command(unshare, "-rm", "true").run().status() == 0, "a mount namespace");
    return Launch.command(unshare, "-rm", "sh", "-ec", script, "sh");
  }

  private static List<String> completions(String... typed) {
    String script =
        """
        . "$0/share/bash-completion/completions/jmca"
        COMP_WORDS=("$@")
        COMP_CWORD=$(($# - 1))
        $(complete -p jmca | sed 's/.*-F \\([^ ]*\\).*/\\1/') "$1" "${@: -1}" "${@: -2:1}"
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    return Launch.command(Needs.program("bash"), "-c", script, home, link)
        .args((Object[]) typed)
        .run()
        .assertClean()
        .lines();
  }

  @Test
  void aJobRunsThroughALinkToAnAliasInAnEmptyEnvironmentOrToTheCommand() throws IOException {
    Path alias = Files.createSymbolicLink(folder.resolve("go"), home.resolve("bin/mpirun"));
    Outcome outcome =
        Launch.command(
                alias, "-np", 2, "-cp", Distribution.TEST_CLASSES, Hello.class.getName(), "größe")
            .withEmptyEnvironment()
            .env("JAVA_HOME", System.getProperty("java.home"))
            .run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrder("hello 0/2 sum 1 <größe>", "hello 1/2 sum 1 <größe>");
    ring(Launch.command(link, "run")).assertClean();
  }

  /** Permissions do not hold root back. */
  @Test
  void aJobRunsFromAReadOnlyMount() {
    String script = "mount --bind -o ro \"$1\" \"$1\"; test ! -w \"$1\"; shift; exec \"$@\"";
    ring(withMounts(script).args(home, link, "run")).assertClean();
  }

  @Test
  void aJobRunsWithNativeAccessDenied() throws IOException {
    // The distribution's own flags grant access, and no later flag takes that back.
    Path classes = folder.resolve("classes");
    Launch.command(link, "javac", "-d", classes, RING).run().assertClean();
    String classPath = Launch.command(link, "classpath").run().assertClean().out().strip();
    Outcome job =
        Launch.command(link, "run", "-n", 2, Distribution.JAVA)
            .args("--illegal-native-access=deny", "--sun-misc-unsafe-memory-access=deny")
            .args("-cp", classPath + ":" + classes, "Ring")
            .run();
    assertThat(job.assertClean().out()).contains("The token went round 2 ranks");
  }

  @Test
  void aJobRunsWithNoDevShmAndWarnsOnce() {
    assertThat(ring(withMounts(WITHOUT_SHM).args(link, "run")).err().lines())
        .singleElement()
        .asString()
        .contains("warning", "/dev/shm");
  }

  @Test
  void bashCompletesVerbsOptionsAndParameters() {
    assertThat(completions("ctl", "--job", "mine", "up")).containsExactly("update");
    assertThat(completions("r")).containsExactly("run");
    assertThat(completions("run", "--ti")).containsExactly("--timestamp-output", "--timeout");
    assertThat(completions("run", "--mca", "btl_sm_back"))
        .containsExactly("btl_sm_backing_directory");
  }

  @Test
  void theWindowsLauncherIsThereAndMarkedUntested() throws IOException {
    assertThat(Files.readString(home.resolve("bin/jmca.cmd")))
        .startsWith("@echo off\r\n")
        .contains("UNTESTED");
  }
}
