package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jmca.base.FatalException;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Param;
import org.jmca.base.param.OpenMpiNames;
import org.jmca.base.param.Slot;
import org.jspecify.annotations.Nullable;

/** The value of the parameter named after a framework: empty, {@code a,b} or {@code ^a,b}. */
final class SelectionList {
  private final String description;
  private final boolean excluding;
  private final List<String> names = new ArrayList<>();

  private final Framework<?> framework;

  static Param<List<String>> paramOf(Framework<?> framework) {
    return Param.list(
            framework.name(),
            "",
            framework.help()
                + " Empty allows every component, a,b only those, and ^a,b all but those.")
        .check(
            items -> items.stream().skip(1).noneMatch(item -> item.startsWith("^")),
            "^ only at the start, where it excludes the whole list")
        .global()
        .level(2);
  }

  SelectionList(Framework<?> framework, Slot<List<String>> setting, List<Identity> found) {
    List<String> items = setting.get();
    description = framework.name() + "=" + String.join(",", items) + " from " + setting.source();
    excluding = !items.isEmpty() && items.getFirst().startsWith("^");

    this.framework = framework;
    String passedOver = null;
    for (String item : items) {
      String name = item.substring(item.lastIndexOf('^') + 1).strip();
      boolean meansNative =
          setting.isFromNative() && OpenMpiNames.hasComponent(framework.name(), name);
      if (excluding || (anyAnswersTo(found, name) && !meansNative)) {
        names.add(name);
      } else if (setting.isFromNative() || OpenMpiNames.hasComponent(framework.name(), name)) {
        passedOver = name;
      } else {
        throw new FatalException(unknown(framework, name, found) + " (" + description + ")");
      }
    }
    // A list that named only native components asks nothing of us.
    if (passedOver != null && framework.implied().containsAll(names)) {
      if (!setting.isFromSite()) {
        throw new FatalException(unknown(framework, passedOver, found) + " (" + description + ")");
      }
      names.clear();
    }
    if (excluding && setting.isFromSite()) {
      spareLastResorts(OpenMpiNames.lastResorts(framework.name()), found);
    }
  }

  /** An exclusion of all of them was meant to make room for a native component. */
  private void spareLastResorts(List<String> lastResorts, List<Identity> found) {
    List<Identity> excluded = new ArrayList<>();
    for (Identity identity : found) {
      if (lastResorts.contains(identity.name())) {
        if (!lists(identity)) {
          return;
        }
        excluded.add(identity);
      }
    }
    names.removeIf(name -> anyAnswersTo(excluded, name));
  }

  static String unknown(Framework<?> framework, String name, List<Identity> found) {
    Set<String> valid = new TreeSet<>();
    for (Identity identity : found) {
      valid.add(identity.name());
    }
    return "there is no "
        + framework
        + " component '"
        + name
        + "'; "
        + (valid.isEmpty() ? "none was found" : "the valid ones are " + String.join(", ", valid));
  }

  private static boolean anyAnswersTo(List<Identity> found, String name) {
    for (Identity identity : found) {
      if (identity.answersTo(name)) {
        return true;
      }
    }
    return false;
  }

  /** Why the component is left out, or null if it is not. */
  @Nullable String reasonToSkip(Identity identity) {
    if (framework.onRequest().contains(identity.name()) && !lists(identity)) {
      return "used only if the " + framework + " list or jmca ctl start names it";
    }
    if (excluding) {
      return lists(identity) ? "excluded by " + description : null;
    }
    boolean allowed =
        names.isEmpty() || lists(identity) || framework.implied().contains(identity.name());
    return allowed ? null : "not listed in " + description;
  }

  /** Whether the user asked for the component by name. */
  boolean demands(Identity identity) {
    return !excluding && lists(identity);
  }

  private boolean lists(Identity identity) {
    for (String name : names) {
      if (identity.answersTo(name)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return description;
  }
}
