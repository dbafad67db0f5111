package org.jmca.cli.run;

import java.util.Map;
import java.util.regex.Pattern;
import org.jmca.base.Param;
import org.jmca.base.container.ParamSources;

/** What parameters and tune files export to all programs of a job. Their own {@code -x} wins. */
final class ListedExports {
  private static final Param<String> LIST =
      Param.string("mca_base_env_list", "", "What -x takes, several times.");
  private static final Param<String> DELIMITER =
      Param.string("mca_base_env_list_delimiter", ";", "What parts that list.");

  private ListedExports() {}

  static void addTo(RunLine line, ParamSources sources) {
    Segment listed = new Segment();
    listed.exported.addAll(ParamSources.passedVariables(line.tuneFiles));
    String list = sources.get(LIST);
    if (!list.isBlank()) {
      for (String item : list.split(Pattern.quote(sources.get(DELIMITER)), -1)) {
        if (!item.isBlank()) {
          listed.export(item.strip());
        }
      }
    }
    for (Segment segment : line.segments) {
      segment.exported.addAll(listed.exported);
      for (Map.Entry<String, String> variable : listed.variables.entrySet()) {
        segment.variables.putIfAbsent(variable.getKey(), variable.getValue());
      }
    }
  }
}
