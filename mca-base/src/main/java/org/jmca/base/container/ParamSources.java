package org.jmca.base.container;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.param.Assignment;
import org.jmca.base.param.Assignments;
import org.jmca.base.param.ParamFile;
import org.jmca.base.param.ProcessSources;
import org.jspecify.annotations.Nullable;

/**
 * Where a rank's parameters come from. It is immutable, and ranks that share one read each file
 * once. Strongest first:
 *
 * <ol>
 *   <li>{@code etc/mca-params-override.conf} of the installation
 *   <li>a run-time write
 *   <li>{@link #with}, then a launcher's {@code --mca}
 *   <li>{@link #withConfiguration}
 *   <li>the framework or system property {@code jmca.NAME}
 *   <li>{@code JMCA_MCA_NAME}, then {@code OMPI_MCA_NAME}
 *   <li>a launcher's {@code --tune} files, the leftmost first
 *   <li>{@code ~/.jmca/mca-params.conf}, then {@code etc/mca-params.conf}; or instead the files in
 *       {@code mca_base_param_files}
 * </ol>
 */
public final class ParamSources {
  private static final String HOME_PROPERTY = "jmca.home";

  private final ProcessSources surroundings;
  private final List<Assignment> own;
  private final List<Assignment> configured;

  private ParamSources(
      ProcessSources surroundings, List<Assignment> own, List<Assignment> configured) {
    this.configured = configured;
    this.surroundings = surroundings;
    this.own = own;
  }

  /** No source at all: every parameter has its default. */
  public static ParamSources none() {
    return of(Map.of(), Map.of());
  }

  /** This process's environment and system properties, and the files that they lead to. */
  public static ParamSources ofProcess() {
    return ofProcess(Map.of());
  }

  /** As {@link #ofProcess()}, with these variables added to the environment. */
  public static ParamSources ofProcess(Map<String, String> moreEnvironment) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(moreEnvironment);
    Properties system = System.getProperties();
    Map<String, String> properties = new HashMap<>();
    for (String key : system.stringPropertyNames()) {
      properties.put(key, system.getProperty(key, ""));
    }
    properties.computeIfAbsent(HOME_PROPERTY, _ -> installationAroundThisJar());
    return of(environment, properties);
  }

  /**
   * These variables and properties only. The property {@code jmca.home} names the installation, and
   * {@code HOME}, or else {@code user.home}, the user's folder.
   */
  public static ParamSources of(Map<String, String> environment, Map<String, String> properties) {
    String installation = properties.get(HOME_PROPERTY);
    String userHome = environment.getOrDefault("HOME", properties.getOrDefault("user.home", ""));
    ProcessSources surroundings =
        new ProcessSources(
            environment,
            properties,
            installation == null ? null : Path.of(installation),
            userHome.isEmpty() ? null : Path.of(userHome));
    return new ParamSources(surroundings, List.of(), List.of());
  }

  /** A program on a plain class path sets no property, but has this jar from the folder lib. */
  private static @Nullable String installationAroundThisJar() {
    CodeSource code = ParamSources.class.getProtectionDomain().getCodeSource();
    if (code == null
        || code.getLocation() == null
        || !code.getLocation().getProtocol().equals("file")) {
      return null;
    }
    try {
      Path lib = Path.of(code.getLocation().toURI()).getParent();
      return lib != null
              && lib.endsWith("lib")
              && Files.isDirectory(lib.resolveSibling("components"))
          ? String.valueOf(lib.getParent())
          : null;
    } catch (URISyntaxException | IllegalArgumentException e) {
      return null; // some containers give locations that are no paths
    }
  }

  /** These sources, with one value set as {@code --mca} would. */
  public ParamSources with(String name, String value) {
    List<Assignment> more = new ArrayList<>(own);
    more.addFirst(new Assignment(name, value, "command line", Assignment.Kind.OURS));
    return new ParamSources(surroundings, List.copyOf(more), configured);
  }

  /** These sources, with the values of an OSGi container's Configuration Admin. */
  public ParamSources withConfiguration(Map<String, String> values) {
    List<Assignment> all = new ArrayList<>();
    values.forEach(
        (name, value) ->
            all.add(new Assignment(name, value, "Configuration Admin", Assignment.Kind.OURS)));
    return new ParamSources(surroundings, own, List.copyOf(all));
  }

  /** The value of a parameter by its full name, for a launcher, which has no rank to ask. */
  public <T> T get(Param<T> param) {
    return resolve(_ -> null).valueOf(param);
  }

  /**
   * The variables that a launcher adds to each rank's environment, so that its {@code --mca} and
   * {@code --tune} options keep their strength through any script. They include what the tune files
   * set with {@code -x}.
   *
   * @throws McaException if a name is malformed, or a tune file is missing or holds junk
   */
  public static Map<String, String> launchEnvironment(
      Map<String, String> mca, List<Path> tuneFiles) {
    Map<String, String> environment = new LinkedHashMap<>();
    List<String> paths = new ArrayList<>();
    for (Path file : tuneFiles) {
      ParamFile.read(file)
          .exports()
          .forEach((name, value) -> value.ifPresent(text -> environment.putIfAbsent(name, text)));
      String path = file.toAbsolutePath().normalize().toString();
      if (path.contains(File.pathSeparator)) {
        throw new McaException(
            "the path of a tune file cannot hold '" + File.pathSeparator + "': " + path);
      }
      paths.add(path);
    }
    if (!paths.isEmpty()) {
      environment.put(ProcessSources.TUNE_FILES, String.join(File.pathSeparator, paths));
    }
    for (Map.Entry<String, String> set : mca.entrySet()) {
      if (!ParamFile.isName(set.getKey())) {
        throw new McaException(
            "--mca takes a name and a value, and '" + set.getKey() + "' is not a parameter's name");
      }
      environment.put(ProcessSources.COMMAND_LINE_PREFIX + set.getKey(), set.getValue());
    }
    return environment;
  }

  /**
   * The names that tune files give to {@code -x} with no value, which ranks on other hosts need.
   */
  public static List<String> passedVariables(List<Path> tuneFiles) {
    List<String> names = new ArrayList<>();
    for (Path file : tuneFiles) {
      ParamFile.read(file)
          .exports()
          .forEach(
              (name, value) -> {
                if (value.isEmpty()) {
                  names.add(name);
                }
              });
    }
    return names;
  }

  /** The distribution's folder, if there is one. */
  public @Nullable Path installation() {
    return surroundings.installation();
  }

  Assignments resolve(Function<String, @Nullable String> frameworkProperties) {
    return new Assignments(surroundings, own, configured, frameworkProperties);
  }

  List<Path> componentFolders() {
    return surroundings.componentFolders();
  }
}
