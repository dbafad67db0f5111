package org.jmca.itests.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new user's way: clone, run, deploy to a file repository, and build projects against that. */
class FromSourceIT {
  private static final String QUIET = "--sun-misc-unsafe-memory-access=allow";
  private static final String SUM_OF_TWO = "The sum is 500500 on 2";

  @TempDir static Path folder;
  private static Maven maven;
  private static Path clone;
  private static Path app;
  private static Outcome firstRun;
  private static Outcome testRun;

  @BeforeAll
  static void cloneDeployAndBuild() throws IOException {
    Needs.program("git");
    Needs.program("mvn");
    maven = new Maven(folder.resolve("home"));
    clone = folder.resolve("a clone");
    git("clone", "-q", commitTheSources().toUri(), clone);
    // ArchiveIT has the first job of an installation, which makes the cache.
    firstRun =
        maven
            .command(clone, "./jmca", "run", "-n", 2, "examples/Ring.java")
            .env("JMCA_STARTUP_CACHE", "off")
            .run();
    firstRun.assertStatus(0);
    // Or Maven would compile every module again, since the jars that it depends on are rewritten.
    Files.writeString(
        clone.resolve(".mvn/maven.config"),
        "\n-Dmaven.compiler.useIncrementalCompilation=false\n",
        StandardOpenOption.APPEND);
    succeed(maven.command(clone, "sh", "-ec", block("installing.md", "deploy")));
    app = copyOfExample("maven-app");
    testRun = succeed(maven.command(app, "mvn", "package"));
  }

  /** JUnit would warn of each link that leaves the folder. */
  @AfterAll
  static void removeTheLinks() {
    Launch.command("rm", "-rf", folder.resolve("home")).run().assertClean();
  }

  /** The sources as they are now, whether or not they are committed, or in a repository at all. */
  private static Path commitTheSources() {
    Path origin = folder.resolve("origin.git");
    String repository = "--git-dir=" + origin;
    String sources = "--work-tree=" + Distribution.CHECKOUT;
    git("init", "-q", "--bare", origin);
    git(repository, sources, "add", "-A", Distribution.CHECKOUT);
    git(repository, sources, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "All");
    return origin;
  }

  private static void git(Object... words) {
    succeed(maven.command(folder, "git").args(words));
  }

  private static Path copyOfExample(String name) {
    succeed(Launch.command("cp", "-R", clone.resolve("examples/" + name), folder));
    return folder.resolve(name);
  }

  private static String block(String page, String word) throws IOException {
    return Manual.blocks(page, "sh").stream().filter(b -> b.contains(word)).findFirst().get();
  }

  /** Maven's errors are at the end of a long output. */
  private static Outcome succeed(Launch launch) {
    Outcome outcome = launch.run();
    List<String> errors = outcome.lines().stream().filter(line -> line.contains("ERROR")).toList();
    assertThat(outcome.status()).as("%s%n%s", String.join("\n", errors), outcome).isZero();
    return outcome;
  }

  private static List<String> entries(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream().map(JarEntry::getName).toList();
    }
  }

  private static Path deployed(String artifact, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(maven.fileRepository().resolve("org/jmca/" + artifact))) {
      return files
          .filter(file -> file.toString().matches(".*\\d" + suffix))
          .findFirst()
          .orElseThrow(() -> new AssertionError(artifact + " has no " + suffix));
    }
  }

  private static Launch twoRanks(Object... program) {
    return Launch.jmca("run", "-n", 2).args(program).in(app);
  }

  @Test
  void theCloneBuildsItselfAndRunsAJob() {
    assertThat(firstRun.lines())
        .containsExactlyInAnyOrder(
            "Rank 1 got 0 from rank 0", "The token went round 2 ranks and came back as 1");
  }

  @Test
  void mpiTestRunsUnderPlainMaven() {
    assertThat(testRun.out()).contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(testRun.out() + testRun.err()).doesNotContain("SLF4J", "jmca: warning");
  }

  @Test
  void theTutorialsTestPasses() throws IOException {
    Path project = Files.createDirectory(folder.resolve("pi"));
    Manual.saveClasses("tutorial.md", project);
    Launch test = maven.command(project, "sh", "-ec", block("tutorial.md", "mvn test"));
    assertThat(succeed(test.env("CLONE", clone)).out())
        .contains("Tests run: 4, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void theDependencyBringsFewJarsAndNoLoggingProvider() {
    assertThat(app.resolve("target/dependency").toFile().list())
        .extracting(name -> name.replaceAll("-\\d.*", ""))
        .containsExactlyInAnyOrder(
            "jmca-api",
            "jmca-components",
            "jmca-runtime",
            "jmca-spi",
            "jmca-support",
            "jmca-threads",
            "mca-base");
  }

  @Test
  void aPlainClassPathRunsAloneWithNoFlagsAndAsAJob() {
    String classPath = "target/app.jar" + File.pathSeparator + "target/dependency/*";
    Outcome alone =
        Launch.command(Distribution.JAVA, "-cp", classPath, "example.Sum").in(app).run();
    assertThat(alone.assertStatus(0).lines()).containsExactly("The sum is 500500 on 1");
    assertThat(alone.err().lines())
        .as("all but the JDK's notice about Felix")
        .noneMatch(line -> !line.matches("WARNING: .*(sun.misc.Unsafe|SecureAction).*"));
    assertThat(
            twoRanks(Distribution.JAVA, QUIET, "-cp", classPath, "example.Sum")
                .run()
                .assertClean()
                .lines())
        .containsExactly(SUM_OF_TWO);
  }

  @Test
  void jmcaRunTakesTheThinJarAndTheShadedOne() {
    for (String jar : List.of("target/app.jar", "target/app-all.jar")) {
      assertThat(twoRanks(jar).run().assertClean().lines()).containsExactly(SUM_OF_TWO);
    }
  }

  @Test
  void theShadedJarNeedsNothingBesideIt() {
    assertThat(
            twoRanks(Distribution.JAVA, QUIET, "-jar", "target/app-all.jar")
                .run()
                .assertClean()
                .lines())
        .containsExactly(SUM_OF_TWO);
  }

  @Test
  void theMpjArtifactIsOneDependencyToo() throws IOException {
    Path project = Files.createDirectories(folder.resolve("mpj-app"));
    Files.writeString(
        project.resolve("pom.xml"),
        Files.readString(app.resolve("pom.xml"))
            .replace("jmca-api", "jmca-mpj")
            .replaceAll(".*jmca-junit.*", ""));
    Files.writeString(
        Files.createDirectories(project.resolve("src/main/java/example")).resolve("Sum.java"),
        """
        package example;

        import mpi.MPI;

        public class Sum {
          public static void main(String[] args) {
            MPI.Init(args);
            int[] sum = {0};
            MPI.COMM_WORLD.Allreduce(new int[] {1}, 0, sum, 0, 1, MPI.INT, MPI.SUM);
            System.out.println("ranks: " + sum[0]);
            MPI.Finalize();
          }
        }
        """);
    succeed(maven.command(project, "mvn", "-B", "package"));
    String classPath = "target/app.jar" + File.pathSeparator + "target/dependency/*";
    for (Launch job :
        List.of(
            twoRanks(Distribution.JAVA, QUIET, "-cp", classPath, "example.Sum"),
            twoRanks(Distribution.JAVA, QUIET, "-jar", "target/app-all.jar"),
            twoRanks("--api", "mpj", "target/app.jar"))) {
      assertThat(job.in(project).run().assertClean().lines())
          .containsExactly("ranks: 2", "ranks: 2");
    }
  }

  @Test
  void theFrameworkExampleRunsAsItsPageShowsWithNoJarOfMpi() throws IOException {
    Path project = copyOfExample("framework");
    succeed(maven.command(project, "sh", "-ec", block("writing-a-framework.md", "mvn")));
    assertThat(project.resolve("app/target/dependency").toFile().list())
        .extracting(name -> name.replaceAll("-\\d.*", ""))
        .containsExactlyInAnyOrder("mca-base", "cache-api", "mca-cache-lru", "mca-cache-map");
    String path = Distribution.JAVA.getParent() + File.pathSeparator + System.getenv("PATH");
    Outcome run =
        Launch.command("sh", "-ec", block("writing-a-framework.md", "example.app.Main"))
            .env("PATH", path)
            .in(project)
            .run();
    assertThat(run.assertClean().out())
        .isEqualTo(Manual.blocks("writing-a-framework.md", "text").getFirst());
    Outcome info =
        Launch.command("sh", "-ec", block("writing-a-framework.md", "jmca info"))
            .env("PATH", Distribution.HOME.resolve("bin") + File.pathSeparator + path)
            .in(project)
            .run();
    assertThat(info.assertClean().out())
        .contains("MCA cache: lru", "MCA cache: map", "cache_lru_capacity");
  }

  @Test
  void theDeclarativeServicesExamplePassesItsPaxExamTestAndResolvesToAJob() {
    Path project = copyOfExample("osgi-ds");
    assertThat(succeed(maven.command(project, "mvn", "-B", "package")).out())
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(
            twoRanks(Distribution.JAVA, QUIET, "-jar", "target/app.jar")
                .in(project)
                .run()
                .assertClean()
                .lines())
        .containsExactlyInAnyOrder("Rank 0 has the sum 3", "Rank 1 has the sum 3");
  }

  @Test
  void theArtifactHasTheComponentsOfTheDistribution() throws IOException {
    assertThat(entries(deployed("jmca-components", "\\.jar")))
        .filteredOn(name -> name.endsWith(".jar"))
        .extracting(name -> name.substring("META-INF/jmca/".length()))
        .containsExactlyInAnyOrder(Distribution.HOME.resolve("components").toFile().list());
  }

  @Test
  void theBomNamesWhatWasDeployedAndNothingElse() throws IOException {
    String bom = Files.readString(deployed("jmca-bom", "\\.pom"));
    assertThat(bom).doesNotContain("<parent>");
    List<String> managed =
        Pattern.compile("<dependency>.*<artifactId>(.*)</artifactId>")
            .matcher(bom)
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(managed)
        .contains("jmca-api", "jmca-mpj", "jmca-junit", "jmca-spi")
        .containsAll(
            Stream.of(Distribution.HOME.resolve("components").toFile().list())
                .map(jar -> jar.replace(".jar", ""))
                .toList())
        .allSatisfy(artifact -> assertThat(deployed(artifact, "\\.jar")).isNotEmptyFile());
  }

  @Test
  void artifactsHaveSourcesAndJavadoc() throws IOException {
    assertThat(deployed("jmca-components", "-features.xml"))
        .hasSameTextualContentAs(Distribution.HOME.resolve("share/karaf/features.xml"));
    assertThat(entries(deployed("jmca-api", "-sources.jar"))).contains("mpi/Comm.java");
    assertThat(entries(deployed("jmca-api", "-javadoc.jar"))).contains("mpi/Comm.html");
    assertThat(entries(deployed("mca-btl-sm", "-sources.jar"))).anyMatch(n -> n.endsWith(".java"));
    for (String artifact :
        List.of("mca-base", "jmca-spi", "jmca-runtime", "jmca-mpj", "jmca-junit")) {
      assertThat(entries(deployed(artifact, "-sources.jar"))).anyMatch(n -> n.endsWith(".java"));
      assertThat(entries(deployed(artifact, "-javadoc.jar"))).contains("index.html");
    }
  }

  @Test
  void aThirdPartyComponentKeepsItsContractAndServesAJob() throws IOException {
    Path component = copyOfExample("component");
    Outcome build =
        succeed(maven.command(component, "sh", "-ec", block("writing-a-component.md", "mvn")));
    assertThat(build.out()).contains("Tests run: 11, Failures: 0, Errors: 0, Skipped: 0");
    Outcome job =
        maven
            .command(component, "sh", "-ec", block("writing-a-component.md", "jmca run"))
            .env("PATH", Distribution.HOME.resolve("bin") + ":" + System.getenv("PATH"))
            .run()
            .assertStatus(0);
    assertThat(job.out()).contains("coll_chain_min_bytes", SUM_OF_TWO);
    assertThat(job.err().lines())
        .filteredOn("jmca: coll/chain: passing on 4 bytes"::equals)
        .hasSize(2);
  }

  @Test
  void theManualShowsTheComponentAsItIs() throws IOException {
    StringBuilder sources = new StringBuilder();
    try (Stream<Path> files = Files.walk(clone.resolve("examples/component/src"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.append(Files.readString(file));
      }
    }
    assertThat(sources).contains(Manual.blocks("writing-a-component.md", "java"));
  }
}
