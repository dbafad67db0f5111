package org.jmca.base;

import java.util.List;
import java.util.stream.Stream;

/** Describes a framework. It is a constant; each host's state is in {@link Components}. */
public final class Framework<C extends Component> {
  private final String name;
  private final Class<C> type;
  private final String help;

  // Only written on a copy that has not been handed out yet.
  private List<Framework<?>> dependencies = List.of();
  private List<String> implied = List.of();
  private List<String> onRequest = List.of();
  private List<Param<?>> params = List.of();
  private SwapRule swapRule = SwapRule.DRAIN;
  private boolean prioritized = true;
  private boolean optional;

  private Framework(String name, Class<C> type, String help) {
    this.name = name;
    this.type = type;
    this.help = help;
  }

  /** A framework whose components implement {@code type}. */
  public static <C extends Component> Framework<C> of(String name, Class<C> type, String help) {
    return new Framework<>(name, type, help);
  }

  /** The other framework opens before this one and closes after it. */
  public Framework<C> dependsOn(Framework<?> other) {
    Framework<C> copy = copy();
    copy.dependencies = Stream.concat(dependencies.stream(), Stream.of(other)).toList();
    return copy;
  }

  /** These components count as named in every list of the form {@code a,b}. */
  public Framework<C> implying(String... components) {
    Framework<C> copy = copy();
    copy.implied = List.of(components);
    return copy;
  }

  /**
   * These components stay unloaded, unless a list of the form {@code a,b} or an operator names
   * them.
   */
  public Framework<C> onlyOnRequest(String... components) {
    Framework<C> copy = copy();
    copy.onRequest = List.of(components);
    return copy;
  }

  /** Parameters of the whole framework, which get the prefix {@code FRAMEWORK_base_}. */
  public Framework<C> withParams(Param<?>... all) {
    Framework<C> copy = copy();
    copy.params = List.of(all);
    return copy;
  }

  /** Its components have no {@code priority} parameter, as something else decides among them. */
  public Framework<C> withoutPriorities() {
    Framework<C> copy = copy();
    copy.prioritized = false;
    return copy;
  }

  /** It can do with no component, so its last one may be stopped. */
  public Framework<C> optional() {
    Framework<C> copy = copy();
    copy.optional = true;
    return copy;
  }

  /** How a live selection passes from one module to the next. The default is to drain. */
  public Framework<C> swappedBy(SwapRule rule) {
    Framework<C> copy = copy();
    copy.swapRule = rule;
    return copy;
  }

  public SwapRule swapRule() {
    return swapRule;
  }

  public boolean isOptional() {
    return optional;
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

  public List<String> onRequest() {
    return onRequest;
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

  private Framework<C> copy() {
    Framework<C> copy = new Framework<>(name, type, help);
    copy.dependencies = dependencies;
    copy.implied = implied;
    copy.onRequest = onRequest;
    copy.params = params;
    copy.swapRule = swapRule;
    copy.prioritized = prioritized;
    copy.optional = optional;
    return copy;
  }
}
