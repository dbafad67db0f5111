package org.jmca.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.EmbeddedResource;
import aQute.bnd.osgi.FileResource;
import aQute.bnd.osgi.Jar;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.base.fixture.bulb.Bulb;
import org.jmca.base.fixture.candle.Candle;
import org.jmca.base.fixture.lamp.Lamp;
import org.jmca.base.fixture.neon.Neon;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** A program in a JVM of its own, which finds its components on its class path. */
class ClassPathTest {
  @TempDir Path temp;

  /** Leaves the container open, which must not keep the JVM alive. */
  public static final class Program {
    private Program() {}

    public static void main(String[] args) {
      ParamSources sources = ParamSources.ofProcess();
      Mca rank = Container.embedded(sources, Path.of(args[0])).newMca(sources);
      System.out.println(rank.open(Lamp.FRAMEWORK).selectOne("it", Lamp::query).module().get());
      rank.reportParamMistakes();
    }
  }

  private record Output(String out, String err) {}

  private Output run(List<Object> classPath, String... flags) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"));
    command.add("--sun-misc-unsafe-memory-access=allow");
    command.add("-Djmca.mca_base_system_packages=" + Bundles.API + ";version=1.2.0");
    command.addAll(List.of(flags));
    command.add("-cp");
    command.add(String.join(File.pathSeparator, classPath.stream().map(String::valueOf).toList()));
    command.addAll(List.of(Program.class.getName(), temp.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(temp.resolve("out").toFile())
            .redirectError(temp.resolve("err").toFile());
    builder.environment().clear();
    builder.environment().put("HOME", temp.toString());
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    Output output =
        new Output(Files.readString(temp.resolve("out")), Files.readString(temp.resolve("err")));
    assertThat(process.exitValue()).as(output.err()).isZero();
    return output;
  }

  @Test
  void aShadedJarWithAnIndexWorksAndWarnsWithoutAProviderOrItsNotice() throws Exception {
    Path shaded = temp.resolve("all in one.jar");
    try (Jar jar = new Jar("shaded")) {
      for (Class<?> part : List.of(Component.class, Lamp.class, Logger.class)) {
        jar.addAll(new Jar(Bundles.home(part)));
      }
      jar.setManifest(new Manifest());
      Path manifest = Bundles.home(Component.class).toPath().resolve(JarFile.MANIFEST_NAME);
      jar.putResource("nested/base.MF", new FileResource(manifest));
      jar.putResource(
          "nested/mca-lamp-bulb.jar",
          new FileResource(Bundles.build(Bulb.class, temp.resolve("b.jar"))));
      byte[] index = "nested/base.MF\r\n\r\nnested/mca-lamp-bulb.jar\r\n".getBytes(UTF_8);
      jar.putResource("META-INF/jmca/index", new EmbeddedResource(index, 0));
      jar.write(shaded.toFile());
    }
    Output output =
        run(List.of(shaded), "-Djmca.lamp_bulb_colour=red", "-Djmca.lamp_bulb_color=red");
    assertThat(output.out()).isEqualToIgnoringNewLines("RED bulb");
    assertThat(output.err().lines())
        .containsExactly(
            "jmca: warning: mca: unknown parameter lamp_bulb_color, from property; the nearest name is lamp_bulb_colour");
  }

  @Test
  void aComponentThatImportsSlf4jGetsTheProgramsOrElseASpareOne() throws Exception {
    Path neon = Bundles.build(Neon.class, temp.resolve("components/mca-lamp-neon.jar"));
    String path = "-Djmca.mca_base_component_path=" + neon;
    List<Object> classPath =
        new ArrayList<>(List.of(Bundles.home(Component.class), Bundles.home(Lamp.class)));
    assertThat(run(classPath, path).out()).isEqualToIgnoringNewLines("NOPLogger");
    classPath.addAll(List.of(Bundles.home(Logger.class), System.getProperty("slf4j.simple.jar")));
    assertThat(run(classPath, path).out()).isEqualToIgnoringNewLines("SimpleLogger");
  }

  @Test
  void foldersOfClassesWorkAndAProviderGetsTheLog() throws Exception {
    Path folder = temp.resolve("candle classes");
    try (Jar jar = new Jar(Bundles.build(Candle.class, temp.resolve("c.jar")).toFile())) {
      jar.writeFolder(folder.toFile());
    }
    List<Object> classPath =
        new ArrayList<>(List.of(folder, System.getProperty("slf4j.simple.jar")));
    for (Class<?> part : List.of(Component.class, Lamp.class, Logger.class)) {
      classPath.add(Bundles.home(part));
    }
    Output output = run(classPath, "-Djmca.lamp_base_verbose=component");
    assertThat(output.out()).isEqualToIgnoringNewLines("candle");
    assertThat(output.err())
        .contains("INFO org.jmca.lamp.candle - lamp/candle: for it: selected at priority 10");
  }
}
