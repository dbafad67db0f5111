package org.jmca.base.container;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jmca.base.Candidate;
import org.jmca.base.Component;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Scope;

/** Finds a host's frameworks and components by name. What it opens stays open with the scope. */
public final class FrameworkLookup {
  private final Container container;
  private final Mca mca;
  private final Supplier<List<Framework<?>>> known;
  private final Supplier<List<Framework<?>>> others;
  private final Scope scope;
  private final Map<String, Components<?>> opened = new HashMap<>();

  /** The {@code others} open only when they are named. */
  public FrameworkLookup(
      Container container,
      Mca mca,
      Supplier<List<Framework<?>>> known,
      Supplier<List<Framework<?>>> others,
      Scope scope) {
    this.container = container;
    this.others = others;
    this.mca = mca;
    this.known = known;
    this.scope = scope;
  }

  @SuppressWarnings("unchecked") // Two frameworks never have one name.
  public synchronized <C extends Component> Components<C> open(Framework<C> framework) {
    return (Components<C>)
        opened.computeIfAbsent(framework.name(), _ -> scope.own(mca.open(framework)));
  }

  public Components<?> open(String name) {
    Set<Framework<?>> all = new LinkedHashSet<>(known.get());
    mca.frameworks().forEach(open -> all.add(open.framework()));
    if (all.stream().noneMatch(framework -> framework.name().equalsIgnoreCase(name))) {
      all.addAll(others.get());
    }
    for (Framework<?> framework : all) {
      if (framework.name().equalsIgnoreCase(name)) {
        return open(framework);
      }
    }
    throw new McaException("there is no framework '" + name + "'; there are " + all);
  }

  public List<Components<?>> openAll() {
    known.get().forEach(this::open);
    return mca.frameworks();
  }

  /** The component, in any state, that the user calls FRAMEWORK/NAME. */
  public Identity identityOf(String component) {
    String[] parts = component.strip().split("/", -1);
    if (parts.length != 2) {
      throw new McaException(
          "name a component as FRAMEWORK/NAME, such as btl/sm, not '" + component + "'");
    }
    Components<?> framework = open(parts[0]);
    for (Instance<?> instance : framework.instances()) {
      if (instance.identity().answersTo(parts[1])) {
        return instance.identity();
      }
    }
    for (Candidate installed : container.candidates()) {
      if (installed.identity().framework().equals(framework.framework().name())
          && installed.identity().answersTo(parts[1])) {
        return installed.identity();
      }
    }
    return framework.instance(parts[1]).identity(); // which throws, with the valid names
  }
}
