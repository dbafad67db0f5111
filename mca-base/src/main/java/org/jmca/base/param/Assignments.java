package org.jmca.base.param;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jmca.base.FatalException;
import org.jmca.base.Param;
import org.jmca.base.param.Assignment.Kind;
import org.jspecify.annotations.Nullable;

/** Everything that is set for one rank before it starts, strongest first. */
public final class Assignments {
  private final List<Assignment> all = new ArrayList<>();
  private final Map<String, List<Integer>> positionsByName = new HashMap<>();
  private final List<Path> missingFiles = new ArrayList<>();
  private final Function<String, @Nullable String> frameworkProperties;
  private final int propertiesPosition;

  /** An OSGi container's properties cannot be listed, so they are asked for by name. */
  public Assignments(
      ProcessSources surroundings,
      List<Assignment> ranksOwn,
      List<Assignment> configured,
      Function<String, @Nullable String> frameworkProperties) {
    this.frameworkProperties = frameworkProperties;
    addAll(surroundings.aboveProperties(ranksOwn));
    addAll(configured);
    propertiesPosition = all.size();
    addAll(surroundings.aboveFiles());
    Assignment files = strongest(List.of(BaseParams.PARAM_FILES.name()));
    if (files == null || files.value().isBlank()) {
      for (Path path : surroundings.defaultFiles()) {
        addAll(surroundings.readIfPresent(path));
      }
    } else if (!files.value().strip().equalsIgnoreCase("none")) {
      for (String name : BaseParams.PARAM_FILES.parse(files.value())) {
        addListedFile(surroundings, Path.of(name), files.kind() == Kind.NATIVE);
      }
    }
  }

  private void addListedFile(ProcessSources surroundings, Path path, boolean nativeFile) {
    for (Assignment set : surroundings.readIfPresent(path)) {
      add(nativeFile ? set.as(Kind.NATIVE) : set);
    }
    if (!nativeFile && !Files.exists(path)) {
      missingFiles.add(path);
    }
  }

  private void addAll(List<Assignment> weaker) {
    for (Assignment set : weaker) {
      add(set);
    }
  }

  private void add(Assignment set) {
    positionsByName.computeIfAbsent(plainName(set.name()), _ -> new ArrayList<>()).add(all.size());
    all.add(set);
  }

  /** The name without the project prefix that Open MPI allows before it. */
  static String plainName(String name) {
    return name.startsWith("opal_") || name.startsWith("ompi_") ? name.substring(5) : name;
  }

  /** The strongest assignment to any of a parameter's names. */
  public @Nullable Assignment strongest(List<String> names) {
    int best = all.size();
    for (String name : names) {
      List<Integer> positions = positionsByName.get(plainName(name));
      if (positions != null) {
        best = Math.min(best, positions.getFirst());
      }
    }
    if (best >= propertiesPosition) {
      for (String name : names) {
        String value = frameworkProperties.apply(ProcessSources.PROPERTY_PREFIX + name);
        if (value != null) {
          return new Assignment(name, value, "property", Kind.PROPERTY);
        }
      }
    }
    return best < all.size() ? all.get(best) : null;
  }

  /** The value of a global parameter that is needed before there is a rank. */
  public <T> T valueOf(Param<T> param) {
    return parse(param, strongest(List.of(param.name())));
  }

  static <T> T parse(Param<T> param, @Nullable Assignment set) {
    if (set == null) {
      return param.parse(param.defaultText());
    }
    try {
      return param.parse(set.value());
    } catch (IllegalArgumentException e) {
      throw new FatalException(
          "bad value '"
              + set.value()
              + "' for "
              + set.name()
              + ", from "
              + set.source()
              + ": "
              + e.getMessage(),
          e);
    }
  }

  List<Assignment> all() {
    return all;
  }

  List<Path> missingFiles() {
    return missingFiles;
  }
}
