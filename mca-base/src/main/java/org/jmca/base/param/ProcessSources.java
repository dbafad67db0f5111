package org.jmca.base.param;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jmca.base.param.Assignment.Kind;
import org.jspecify.annotations.Nullable;

/** What a process's environment, properties and files set. Its ranks share one reading of them. */
public final class ProcessSources {
  /** A launcher hands {@code --mca NAME VALUE} down as this and NAME, which survives a script. */
  public static final String COMMAND_LINE_PREFIX = "JMCA_CLI_MCA_";

  /** A launcher hands the {@code --tune} files down in this variable, as a class path is. */
  public static final String TUNE_FILES = "JMCA_CLI_TUNE";

  static final String PROPERTY_PREFIX = "jmca.";
  private static final String FILE_NAME = "mca-params.conf";

  private final List<Assignment> commandLine;
  private final List<Assignment> properties;
  private final List<Assignment> environment;
  private final String tuneFiles;
  private final @Nullable Path installation;
  private final @Nullable Path userFolder;
  private final Map<Path, ParamFile> files = new ConcurrentHashMap<>();

  public ProcessSources(
      Map<String, String> env,
      Map<String, String> props,
      @Nullable Path installation,
      @Nullable Path userHome) {
    this.commandLine = withPrefix(env, COMMAND_LINE_PREFIX, "command line", Kind.OURS);
    this.properties = withPrefix(props, PROPERTY_PREFIX, "property", Kind.PROPERTY);
    this.environment = withPrefix(env, "JMCA_MCA_", "environment", Kind.OURS);
    environment.addAll(withPrefix(env, "OMPI_MCA_", "environment", Kind.NATIVE));
    // Native Open MPI's plugins are no use to us, and ours must still be found.
    environment.removeIf(
        set -> set.kind() == Kind.NATIVE && set.name().equals(BaseParams.COMPONENT_PATH.name()));
    this.tuneFiles = env.getOrDefault(TUNE_FILES, "");
    this.installation = installation;
    this.userFolder = userHome == null ? null : userHome.resolve(".jmca");
  }

  public @Nullable Path installation() {
    return installation;
  }

  private static List<Assignment> withPrefix(
      Map<String, String> variables, String prefix, String source, Kind kind) {
    Map<String, Assignment> found = new TreeMap<>();
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String key = variable.getKey();
      if (key.startsWith(prefix)) {
        String name = key.substring(prefix.length());
        found.put(key, new Assignment(name, variable.getValue(), source, kind));
      }
    }
    return new ArrayList<>(found.values());
  }

  /** Where components are when {@code mca_base_component_path} is empty. */
  public List<Path> componentFolders() {
    List<Path> folders = new ArrayList<>();
    if (installation != null) {
      folders.add(installation.resolve("components"));
    }
    if (userFolder != null) {
      folders.add(userFolder.resolve("components"));
    }
    return folders;
  }

  /** The override file's assignments and the command line's, strongest first. */
  List<Assignment> aboveProperties(List<Assignment> ranksOwn) {
    List<Assignment> all = new ArrayList<>();
    if (installation != null) {
      for (Assignment set : readIfPresent(installation.resolve("etc/mca-params-override.conf"))) {
        all.add(set.as(Kind.LOCKED));
      }
    }
    all.addAll(ranksOwn);
    all.addAll(commandLine);
    return all;
  }

  /** The properties, the environment and the tune files, strongest first. */
  List<Assignment> aboveFiles() {
    List<Assignment> all = new ArrayList<>(properties);
    all.addAll(environment);
    for (String name : tuneFiles.split(File.pathSeparator, -1)) {
      if (!name.isEmpty()) {
        all.addAll(read(Path.of(name)));
      }
    }
    return all;
  }

  List<Path> defaultFiles() {
    List<Path> paths = new ArrayList<>();
    if (userFolder != null) {
      paths.add(userFolder.resolve(FILE_NAME));
    }
    if (installation != null) {
      paths.add(installation.resolve("etc").resolve(FILE_NAME));
    }
    return paths;
  }

  List<Assignment> readIfPresent(Path path) {
    return files.containsKey(path) || Files.exists(path) ? read(path) : List.of();
  }

  private List<Assignment> read(Path path) {
    return files.computeIfAbsent(path, ParamFile::read).assignments();
  }
}
