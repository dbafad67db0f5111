package org.jmca.cli.command;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.jmca.support.launch.LaunchProtocol;

/** The distribution that this command runs from: bin, lib, components and etc. */
public record Installation(Path home) {
  private static final String CLI_JAR = "jmca-cli.jar";

  /**
   * SLF4J is for users' containers, and would hide the program's own. The last three are for old
   * build scripts and job scripts.
   */
  private static final List<String> NOT_FOR_PROGRAMS =
      List.of(CLI_JAR, "slf4j-api.jar", "mpi.jar", "mpj.jar", "starter.jar");

  public static Installation locate() throws IOException {
    try {
      Path jar =
          Path.of(Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return new Installation(jar.resolve("../..").normalize());
    } catch (URISyntaxException e) {
      throw new IOException("cannot tell where jmca is installed", e);
    }
  }

  /** The jars that a program needs, with package mpi first. */
  public List<Path> libraries(Api api) throws IOException {
    List<Path> jars = new ArrayList<>();
    try (DirectoryStream<Path> lib = Files.newDirectoryStream(home.resolve("lib"))) {
      for (Path file : lib) {
        String name = file.getFileName().toString();
        if (name.endsWith(".jar")
            && !NOT_FOR_PROGRAMS.contains(name)
            && !file.endsWith(Api.OMPI.jar)) {
          jars.add(file);
        }
      }
    }
    jars.sort(null);
    jars.addFirst(home.resolve(api.jar));
    return jars;
  }

  public Path environmentScript() {
    return home.resolve(LaunchProtocol.ENVIRONMENT_SCRIPT);
  }

  public Path shim() {
    return home.resolve(LaunchProtocol.SHIM);
  }

  /** For compiling a bundle, which gets these classes from its container when it runs. */
  public Path osgiApi() {
    return home.resolve("lib/osgi/osgi.core.jar");
  }

  /** The start of every rank's java command: the flags of {@code etc/jvm.options}. */
  public List<String> javaWithFlags() {
    return List.of(jdkTool("java").toString(), "@" + jvmOptions(), "-Djmca.home=" + home);
  }

  public Path cliJar() {
    return home.resolve("lib").resolve(CLI_JAR);
  }

  public Path jvmOptions() {
    return home.resolve("etc/jvm.options");
  }

  /** A program of the JDK that runs this command. */
  public static Path jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  public String version() throws IOException {
    try (JarFile jar = new JarFile(cliJar().toFile())) {
      return jar.getManifest().getMainAttributes().getValue("Bundle-Version");
    }
  }
}
