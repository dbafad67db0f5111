package org.jmca.cli.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jspecify.annotations.Nullable;

/** Makes the command that starts a rank's JVM. */
public final class JavaLauncher {
  /** What a shell gives for a program that it cannot find. */
  public static final int NOT_FOUND = 127;

  private static final String OWN_CLASS = "org/jmca/runtime/Rank.class";
  private static final String OWN_OR_CONTAINER =
      "(.*/)?jmca-runtime[^/]*\\.jar|org/apache/felix/main/Main\\.class|org/eclipse/core/runtime/adaptor/EclipseStarter\\.class";

  private final Installation installation;
  private final Map<String, String> environment;
  private final Path workingFolder;

  public JavaLauncher(
      Installation installation, Map<String, String> environment, Path workingFolder) {
    this.installation = installation;
    this.environment = environment;
    this.workingFolder = workingFolder.toAbsolutePath();
  }

  /** The user's options follow ours, and so override them. A source file is compiled here. */
  public RankJvm jvm(JavaArguments java, int jvmsOnHost) throws IOException {
    return jvm(java, jvmsOnHost, null, null);
  }

  /** The classes of a program that is a source file. */
  public CompiledSource compile(JavaArguments java) throws IOException {
    List<String> options = new ArrayList<>(java.options());
    Api api = Api.take(options);
    return compile(existing(java.program()), userPath(java), options, api);
  }

  /**
   * As {@link #jvm(JavaArguments, int)}.
   *
   * @param otherJava a java command to use in place of ours
   * @param given the classes of a source file that another host has compiled
   */
  public RankJvm jvm(
      JavaArguments java, int jvmsOnHost, @Nullable Path otherJava, @Nullable CompiledSource given)
      throws IOException {
    List<String> options = new ArrayList<>(java.options());
    Api api = Api.take(options);
    List<String> command = new ArrayList<>(installation.javaWithFlags());
    List<Object> classPath = new ArrayList<>(installation.libraries(api));
    classPath.addAll(StartupCache.components());
    int libraries = classPath.size();

    List<String> program = new ArrayList<>();
    switch (java.form()) {
      case NONE, CLASS, MODULE -> {
        classPath.add(userPath(java));
        if (java.form() == JavaArguments.Form.MODULE) {
          options = ModulePath.withLibrary(options, installation.libraries(api), workingFolder);
          command.addAll(ModulePath.accessFor(options, workingFolder));
          program.add("--module");
        }
        if (java.form() != JavaArguments.Form.NONE) {
          program.add(java.program());
        }
      }
      case JAR -> {
        // With -jar, java would drop our class path. The jar's own Class-Path holds without it.
        Path jar = existing(java.program());
        Attributes manifest = manifestOf(jar);
        command.addAll(moduleOptions(manifest, "Add-Exports", "--add-exports="));
        command.addAll(moduleOptions(manifest, "Add-Opens", "--add-opens="));
        classPath.add(jar);
        if (java.classPath() != null) {
          classPath.add(java.classPath());
        }
        program.add(manifest.getValue(Attributes.Name.MAIN_CLASS).strip());
      }
      case SOURCE -> {
        CompiledSource compiled = given != null ? given : compile(java);
        classPath.add(compiled.classes());
        classPath.add(userPath(java));
        program.add(compiled.mainClass());
      }
    }
    if (java.form() == JavaArguments.Form.CLASS || java.form() == JavaArguments.Form.JAR) {
      String own = ClassPath.join(classPath.subList(libraries, classPath.size()));
      MainClassCheck.run(program.getFirst(), ClassPath.expand(own, workingFolder), api);
    }
    HostShare share = HostShare.ofThisHost(jvmsOnHost);
    UsersOptions users = UsersOptions.of(options, environment, workingFolder);
    UsersOptions all = users.after(installation.jvmOptions());
    command.addAll(share.options(all));
    for (String option : options) {
      if (java.form() != JavaArguments.Form.SOURCE || !option.startsWith("--source=")) {
        command.add(option);
      }
    }
    if (otherJava == null) {
      command.addAll(StartupCache.options(api, share.hasWidePointers(all), users.words()));
    } else {
      command.set(0, otherJava.toString());
    }
    command.addAll(List.of("-cp", ClassPath.join(classPath)));
    return new RankJvm(command, program, java.programArguments(), api);
  }

  /** A source that compiles only against the other API gets that for a message. */
  private CompiledSource compile(Path source, String userPath, List<String> options, Api api)
      throws IOException {
    SourceCache cache = SourceCache.open(environment);
    try {
      return cache.get(source, against(api, userPath), options);
    } catch (SourceCompiler.Refusal refusal) {
      try {
        cache.get(source, against(api.other(), userPath), options);
      } catch (SourceCompiler.Refusal _) {
        System.err.print(refusal.getMessage());
        throw new CommandFailure(1, source.normalize() + " does not compile");
      }
      throw new CommandFailure(source.getFileName() + " " + api.other().advice());
    }
  }

  private String userPath(JavaArguments java) {
    return java.classPath() != null ? java.classPath() : environment.getOrDefault("CLASSPATH", ".");
  }

  private List<Path> against(Api api, String userPath) throws IOException {
    List<Path> classPath = new ArrayList<>(installation.libraries(api));
    classPath.addAll(ClassPath.expand(userPath, workingFolder));
    return classPath;
  }

  /** Whether a class of this name is in a folder or jar of the class path that java would use. */
  public boolean findsClass(String name) throws IOException {
    String file = name.replace('.', '/') + ".class";
    List<Path> entries =
        ClassPath.expand(environment.getOrDefault("CLASSPATH", "."), workingFolder);
    return ClassPath.read(file, entries).length > 0;
  }

  /**
   * Whether the program has a jmca of its own, or is an OSGi container, which gets it as bundles.
   */
  public boolean bringsOwnLibrary(JavaArguments java) throws IOException {
    String path = java.form() == JavaArguments.Form.JAR ? java.program() : userPath(java);
    for (Path entry : ClassPath.expand(path, workingFolder)) {
      if (Files.exists(entry.resolve(OWN_CLASS))) {
        return true;
      }
      if (Files.isRegularFile(entry)) {
        try (JarFile jar = new JarFile(entry.toFile(), false)) {
          boolean isProgram = java.form() == JavaArguments.Form.JAR;
          String linked =
              isProgram && jar.getManifest() != null
                  ? jar.getManifest().getMainAttributes().getValue("Class-Path")
                  : null;
          if (jar.getEntry(OWN_CLASS) != null
              || (linked != null && linked.contains("jmca-runtime"))
              || (isProgram
                  && jar.stream().anyMatch(inner -> inner.getName().matches(OWN_OR_CONTAINER)))) {
            return true;
          }
        } catch (IOException _) {
          // The JVM, too, passes over an entry that is no jar.
        }
      }
    }
    return false;
  }

  private Path existing(String name) {
    Path file = workingFolder.resolve(name);
    if (!Files.isRegularFile(file)) {
      throw new CommandFailure(NOT_FOUND, "there is no file " + name + " in " + workingFolder);
    }
    return file;
  }

  private static Attributes manifestOf(Path jar) {
    Manifest manifest;
    try (JarFile file = new JarFile(jar.toFile())) {
      manifest = file.getManifest();
    } catch (IOException e) {
      throw new CommandFailure(1, "cannot read " + jar + " as a jar: " + e.getMessage());
    }
    if (manifest == null || !manifest.getMainAttributes().containsKey(Attributes.Name.MAIN_CLASS)) {
      throw new CommandFailure(
          1, jar + " names no Main-Class. Give the class yourself: -cp " + jar + " CLASS");
    }
    return manifest.getMainAttributes();
  }

  private static List<String> moduleOptions(Attributes manifest, String header, String option) {
    List<String> options = new ArrayList<>();
    String packages = manifest.getValue(header);
    for (String name : packages == null ? new String[0] : packages.split(" ")) {
      if (!name.isEmpty()) {
        options.add(option + name + "=ALL-UNNAMED");
      }
    }
    return options;
  }
}
