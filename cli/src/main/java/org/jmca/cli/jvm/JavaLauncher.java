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

/** Makes the command that starts a rank's JVM. */
public final class JavaLauncher {
  /** What a shell gives for a program that it cannot find. */
  public static final int NOT_FOUND = 127;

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
    List<String> options = new ArrayList<>(java.options());
    Api api = Api.take(options);
    List<String> command = new ArrayList<>(installation.javaWithFlags());
    List<Object> classPath = new ArrayList<>(installation.libraries(api));
    classPath.addAll(StartupCache.components());
    int libraries = classPath.size();
    String userPath = java.classPath() != null ? java.classPath() : environment.get("CLASSPATH");
    List<String> program = new ArrayList<>();
    switch (java.form()) {
      case NONE, CLASS, MODULE -> {
        classPath.add(userPath == null ? "." : userPath);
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
        SourceCache.Program compiled =
            compile(existing(java.program()), userPath == null ? "." : userPath, options, api);
        classPath.add(compiled.classes());
        classPath.add(userPath == null ? "." : userPath);
        program.add(compiled.mainClass());
      }
    }
    if (java.form() == JavaArguments.Form.CLASS || java.form() == JavaArguments.Form.JAR) {
      String own = ClassPath.join(classPath.subList(libraries, classPath.size()));
      MainClassCheck.run(program.getFirst(), ClassPath.expand(own, workingFolder), api);
    }
    HostShare share = HostShare.ofThisHost(jvmsOnHost);
    UsersOptions given = UsersOptions.of(options, environment, workingFolder);
    UsersOptions all = given.after(installation.jvmOptions());
    command.addAll(share.options(all));
    for (String option : options) {
      if (java.form() != JavaArguments.Form.SOURCE || !option.startsWith("--source=")) {
        command.add(option);
      }
    }
    command.addAll(StartupCache.options(api, share.hasWidePointers(all), given.words()));
    command.addAll(List.of("-cp", ClassPath.join(classPath)));
    return new RankJvm(command, program, java.programArguments(), api);
  }

  /** A source that compiles only against the other API gets that for a message. */
  private SourceCache.Program compile(Path source, String userPath, List<String> options, Api api)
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

  private List<Path> against(Api api, String userPath) throws IOException {
    List<Path> classPath = new ArrayList<>(installation.libraries(api));
    classPath.addAll(ClassPath.expand(userPath, workingFolder));
    return classPath;
  }

  /** Whether a class of this name is in a folder or jar of the class path that java would use. */
  public boolean findsClass(String name) throws IOException {
    String file = name.replace('.', '/') + ".class";
    for (Path entry : ClassPath.expand(environment.getOrDefault("CLASSPATH", "."), workingFolder)) {
      if (Files.isRegularFile(entry)) {
        try (JarFile jar = new JarFile(entry.toFile())) {
          if (jar.getEntry(file) != null) {
            return true;
          }
        }
      } else if (Files.exists(entry.resolve(file))) {
        return true;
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
