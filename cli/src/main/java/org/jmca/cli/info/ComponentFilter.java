package org.jmca.cli.info;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jmca.base.Identity;
import org.jmca.base.ParamInfo;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Options.Given;

/** The components that the {@code --param} options ask for; without any, all of them. */
final class ComponentFilter {
  private static final String ALL = "all";

  private final Set<String> components = new HashSet<>();
  private final boolean everything;

  ComponentFilter(List<Given<InfoOption>> options, Inventory inventory) {
    everything = options.isEmpty();
    Map<String, Map<String, String>> known = spellings(inventory);
    for (Given<InfoOption> option : options) {
      List<String> frameworks = InfoLine.split(option.value());
      for (String framework : frameworks) {
        if (!framework.equals(ALL) && !known.containsKey(framework)) {
          throw unknown("framework", framework, known.keySet());
        }
      }
      Map<String, Map<String, String>> among = new TreeMap<>(known);
      among.keySet().removeIf(name -> !frameworks.contains(ALL) && !frameworks.contains(name));
      for (String word : InfoLine.split(option.values().getLast())) {
        add(word, among);
      }
    }
  }

  /** For each framework, the component that each name and alias stands for. */
  private static Map<String, Map<String, String>> spellings(Inventory inventory) {
    Map<String, Map<String, String>> known = new TreeMap<>();
    for (ParamInfo param : inventory.params()) {
      known
          .computeIfAbsent(param.framework(), _ -> new TreeMap<>())
          .put(param.component(), param.component());
    }
    for (Inventory.Found found : inventory.components()) {
      Identity identity = found.identity();
      Map<String, String> names = known.computeIfAbsent(identity.framework(), _ -> new TreeMap<>());
      names.put(identity.name(), identity.name());
      identity.aliases().forEach(alias -> names.put(alias, identity.name()));
    }
    return known;
  }

  private void add(String word, Map<String, Map<String, String>> among) {
    Set<String> valid = new TreeSet<>();
    among.forEach(
        (framework, names) ->
            names.forEach(
                (spelling, name) -> {
                  valid.add(spelling);
                  if (word.equals(ALL) || word.equals(spelling)) {
                    components.add(framework + "/" + name);
                  }
                }));
    if (!word.equals(ALL) && !valid.contains(word)) {
      throw unknown("component", word, valid);
    }
  }

  static CommandFailure unknown(String kind, String word, Iterable<String> valid) {
    return new CommandFailure(
        "there is no "
            + kind
            + " '"
            + word
            + "'. The valid ones are "
            + String.join(", ", valid)
            + " and all.");
  }

  boolean includes(String framework, String component) {
    return everything || components.contains(framework + "/" + component);
  }
}
