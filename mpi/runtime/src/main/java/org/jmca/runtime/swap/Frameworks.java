package org.jmca.runtime.swap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.Component;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.Scope;
import org.jmca.runtime.control.ControlException;

/** Finds a rank's frameworks and components by name. What it opens stays open with the rank. */
final class Frameworks {
  private final Mca mca;
  private final List<Framework<?>> known;
  private final Scope scope;
  private final Map<String, Components<?>> opened = new HashMap<>();

  Frameworks(Mca mca, List<Framework<?>> known, Scope scope) {
    this.mca = mca;
    this.known = known;
    this.scope = scope;
  }

  @SuppressWarnings("unchecked") // Two frameworks never have one name.
  synchronized <C extends Component> Components<C> open(Framework<C> framework) {
    return (Components<C>)
        opened.computeIfAbsent(framework.name(), _ -> scope.own(mca.open(framework)));
  }

  Components<?> open(String name) {
    for (Components<?> framework : openAll()) {
      if (framework.framework().name().equalsIgnoreCase(name)) {
        return framework;
      }
    }
    throw new ControlException("there is no framework '" + name + "'; the job has " + known);
  }

  /** The runtime's own, and any that the program has opened. */
  List<Components<?>> openAll() {
    known.forEach(this::open);
    return mca.frameworks();
  }

  /** An instance, in any state, of the component that the user calls FRAMEWORK/NAME. */
  Instance<?> instanceOf(String component) {
    String[] parts = component.strip().split("/", -1);
    if (parts.length != 2) {
      throw new ControlException(
          "name a component as FRAMEWORK/NAME, such as btl/sm, not '" + component + "'");
    }
    Components<?> framework = open(parts[0]);
    for (Instance<?> instance : framework.instances()) {
      if (instance.identity().answersTo(parts[1])) {
        return instance;
      }
    }
    return framework.instance(parts[1]); // which throws, with the valid names
  }
}
