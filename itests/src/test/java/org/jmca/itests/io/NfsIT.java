package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link NfsCases} on a real NFS, whose server and clients run in a user-mode Linux. */
@Tag("nfs")
class NfsIT {
  private static final List<String> PACKAGES =
      List.of("user-mode-linux", "nfs-kernel-server", "nfs-common", "rpcbind", "kmod");

  @TempDir Path folder;

  @Test
  void hostsThatShareAFileLoseNothingAndSeeEverything() throws IOException {
    Needs.that(System.getProperty("os.arch").equals("amd64"), "x86-64, for user-mode Linux");
    Path tools = unpackedTools();
    String run =
        "'%s' run -J-XX:TieredStopAtLevel=1 --timeout 400 -cp '%s' -n 2"
            .formatted(Distribution.bin("jmca"), Distribution.TEST_CLASSES);
    String cases = NfsCases.class.getName();
    Path job = folder.resolve("job");
    Files.write(
        job,
        List.of(
            "export JMCA_JAVA_HOME='" + System.getProperty("java.home") + "'",
            run + " " + cases + " processes v4 nolock lockless",
            run + " --threads " + cases + " threads v4"));

    Outcome guest =
        Launch.command("setsid", "--wait", tools.resolve("usr/bin/linux.uml"), "mem=1500M", "quiet")
            .args("uml_dir=" + folder, "con=null", "con0=fd:0,fd:1", "rootfstype=hostfs", "ro")
            .args("rootflags=/", "tools=" + tools, "job=" + job)
            .args("init=" + Distribution.CHECKOUT.resolve("itests/src/test/sh/nfs-guest"))
            .env("LD_LIBRARY_PATH", tools.resolve("usr/lib/x86_64-linux-gnu"))
            .env("TMPDIR", "/dev/shm")
            .limit(Duration.ofMinutes(15))
            .run();
    assertThat(guest.lines().stream().filter(line -> line.startsWith("on ")))
        .as("%s", guest)
        .containsExactly(
            "on v4, processes passed",
            "on nolock, processes passed",
            "on lockless, processes passed",
            "on v4, threads passed");
  }

  /** Unpacks the packages, and whatever they need that the machine lacks. It installs nothing. */
  private static Path unpackedTools() throws IOException {
    Path downloads = Distribution.CHECKOUT.resolve("itests/target/nfs");
    Path tools = downloads.resolve("tools");
    if (Files.exists(tools)) {
      return tools;
    }
    Path apt = Needs.program("apt-get");
    Set<String> wanted = new TreeSet<>(PACKAGES);
    Launch.command(apt, "install", "--simulate", "--no-install-recommends")
        .args(PACKAGES.toArray())
        .run()
        .assertStatus(0)
        .lines()
        .stream()
        .filter(line -> line.startsWith("Inst "))
        .forEach(line -> wanted.add(line.split(" ", 3)[1]));
    Path unfinished = Files.createDirectories(downloads.resolve("unfinished"));
    Launch download = Launch.command(apt, "download").args(wanted.toArray());
    download.in(downloads).limit(Duration.ofMinutes(10)).run().assertStatus(0);
    try (Stream<Path> files = Files.list(downloads)) {
      for (Path archive : files.filter(Files::isRegularFile).toList()) {
        Launch.command(Needs.program("dpkg"), "-x", archive, unfinished).run().assertStatus(0);
      }
    }
    return Files.move(unfinished, tools);
  }
}
