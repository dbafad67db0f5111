package org.jmca.base.param;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jmca.base.Identity;

/** Whose a parameter or a counter is, and what goes before its name. Aliases follow the first. */
public record Prefix(String framework, String component, List<String> spellings) {
  /** A component's: {@code btl_sm_}, and {@code btl_vader_}. */
  public static Prefix of(Identity identity) {
    List<String> spellings = new ArrayList<>();
    spellings.add(identity.framework() + "_" + identity.name() + "_");
    for (String alias : identity.aliases()) {
      spellings.add(identity.framework() + "_" + alias + "_");
    }
    return new Prefix(identity.framework(), identity.name(), spellings);
  }

  /** One that belongs to no component, such as {@code btl_base_}. */
  public static Prefix base(String framework, String spelling) {
    return new Prefix(framework, "base", List.of(spelling));
  }

  /** The full name. */
  public String qualify(String name) {
    return spellings.getFirst() + name;
  }

  List<String> spell(List<String> names, boolean global) {
    List<String> full = new ArrayList<>();
    for (String spelling : global ? List.of("") : spellings) {
      for (String name : names) {
        full.add((spelling + name).toLowerCase(Locale.ROOT));
      }
    }
    return full;
  }
}
