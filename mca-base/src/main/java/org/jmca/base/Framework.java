package org.jmca.base;

import java.util.List;
import java.util.stream.Stream;

/** Describes a framework. It is a constant; each rank's state is in {@link Components}. */
public final class Framework<C extends Component> {
  private final String name;
  private final Class<C> type;
  private final String help;
  private final List<Framework<?>> dependencies;
  private final List<String> implied;
  private final List<Param<?>> params;
  private final boolean prioritized;

  private Framework(
      String name,
      Class<C> type,
      String help,
      List<Framework<?>> dependencies,
      List<String> implied,
      List<Param<?>> params,
      boolean prioritized) {
    this.name = name;
    this.type = type;
    this.help = help;
    this.dependencies = dependencies;
    this.implied = implied;
    this.params = params;
    this.prioritized = prioritized;
  }

  /** A framework whose components implement {@code type}. */
  public static <C extends Component> Framework<C> of(String name, Class<C> type, String help) {
    return new Framework<>(name, type, help, List.of(), List.of(), List.of(), true);
  }

  /** The other framework opens before this one and closes after it. */
  public Framework<C> dependsOn(Framework<?> other) {
    List<Framework<?>> all = Stream.concat(dependencies.stream(), Stream.of(other)).toList();
    return new Framework<>(name, type, help, all, implied, params, prioritized);
  }

  /** These components count as named in every list of the form {@code a,b}. */
  public Framework<C> implying(String... components) {
    return new Framework<>(
        name, type, help, dependencies, List.of(components), params, prioritized);
  }

  /** Parameters of the whole framework, which get the prefix {@code FRAMEWORK_base_}. */
  public Framework<C> withParams(Param<?>... all) {
    return new Framework<>(name, type, help, dependencies, implied, List.of(all), prioritized);
  }

  /** Its components have no {@code priority} parameter, as something else decides among them. */
  public Framework<C> withoutPriorities() {
    return new Framework<>(name, type, help, dependencies, implied, params, false);
  }

  public String name() {
    return name;
  }

  public Class<C> type() {
    return type;
  }

  public String help() {
    return help;
  }

  public List<Framework<?>> dependencies() {
    return dependencies;
  }

  public List<String> implied() {
    return implied;
  }

  public List<Param<?>> params() {
    return params;
  }

  public boolean hasPriorities() {
    return prioritized;
  }

  @Override
  public String toString() {
    return name;
  }
}
