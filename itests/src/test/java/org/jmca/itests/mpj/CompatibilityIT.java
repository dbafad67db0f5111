package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs for MPJ Express compile and run unchanged. */
class CompatibilityIT {
  private static final List<String> CLASSES =
      List.of(
          "MPI",
          "Comm",
          "Intracomm",
          "Intercomm",
          "Cartcomm",
          "Graphcomm",
          "Group",
          "Datatype",
          "Op",
          "User_function",
          "Request",
          "Prequest",
          "Status",
          "MPIException",
          "CartParms",
          "GraphParms",
          "ShiftParms",
          "Errhandler");

  /** What docs/from-mpj-express.md lists as MPJ Express's internals. */
  private static final String INTERNALS =
      ".*(mpjdev\\.(Comm|Group|Request|Status)|\\b(DEBUG|isOldSelected|EMPTY|code|srcID)$|Datatype new\\[\\]).*";

  @TempDir Path folder;

  @Test
  void classesCompiledAgainstMpjExpressRunAsThreads() throws IOException {
    Path classes = Programs.compile(Programs.theirJar(), folder);
    Outcome outcome =
        Launch.command(
                Distribution.bin("mpjrun.sh"),
                "-np",
                4,
                "-dev",
                "multicore",
                "-cp",
                classes,
                "WholeApi",
                "x")
            .run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrderElementsOf(linesOn("smpdev"));
  }

  @Test
  void sourcesCompileAgainstOurClassPathAndRunAsProcesses() throws IOException {
    String classPath = Launch.jmca("classpath", "--api", "mpj").run().assertClean().out().strip();
    assertThat(classPath).doesNotContain("jmca-api");
    Path classes = Programs.compile(classPath, folder);
    Outcome outcome =
        Launch.jmca("run", "--api", "mpj", "-n", 4, "-cp", classes, "WholeApi", "x").run();
    assertThat(outcome.assertClean().lines())
        .containsExactlyInAnyOrderElementsOf(linesOn("niodev"));
  }

  @Test
  void everyPublicMemberOfMpjExpressHasItsSignature() throws Exception {
    try (URLClassLoader theirs = loader(Stream.of(Programs.theirJar()));
        Stream<Path> lib = Files.list(Distribution.HOME.resolve("lib"));
        URLClassLoader ours = loader(Stream.concat(Stream.of(Programs.OUR_JAR), lib))) {
      for (String name : CLASSES) {
        Class<?> original = theirs.loadClass("mpi." + name);
        Class<?> twin = ours.loadClass("mpi." + name);
        assertThat(members(twin))
            .as(name)
            .containsAll(
                members(original).stream().filter(member -> !member.matches(INTERNALS)).toList());
      }
      assertThat(RuntimeException.class).isAssignableFrom(ours.loadClass("mpi.MPIException"));
    }
  }

  @Test
  void itsJarIsNotOnTheDefaultClassPath() {
    assertThat(Launch.jmca("classpath").run().assertClean().out())
        .contains("jmca-api")
        .doesNotContain("jmca-mpj");
  }

  private static List<String> linesOn(String device) {
    return IntStream.range(0, 4)
        .mapToObj(rank -> "%d [%d, 4, %s, x][x]".formatted(rank, rank, device))
        .toList();
  }

  /** All that linking looks at, and the ancestors that a cast or a catch may name. */
  private static List<String> members(Class<?> type) {
    List<String> members = new ArrayList<>();
    for (Method method : type.getMethods()) {
      members.add(
          Modifier.isStatic(method.getModifiers())
              + " "
              + method.getReturnType().getName()
              + " "
              + method.getName()
              + Arrays.toString(method.getParameterTypes()));
    }
    for (Field field : type.getFields()) {
      members.add(
          Modifier.isStatic(field.getModifiers())
              + " "
              + field.getType().getName()
              + " "
              + field.getName());
    }
    for (Constructor<?> constructor : type.getConstructors()) {
      members.add(type.getName() + " new" + Arrays.toString(constructor.getParameterTypes()));
    }
    for (Class<?> above = type.getSuperclass(); above != null; above = above.getSuperclass()) {
      members.add("extends " + above.getName());
    }
    return members;
  }

  private static URLClassLoader loader(Stream<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars.toList()) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
