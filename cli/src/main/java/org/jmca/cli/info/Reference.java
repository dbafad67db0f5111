package org.jmca.cli.info;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jmca.base.CounterInfo;
import org.jmca.base.ParamInfo;

/** Writes {@code docs/parameters.md}. */
final class Reference {
  private static final String INTRODUCTION =
      """
      # Parameters

      This page is generated from the components: `./jmca info --markdown > docs/parameters.md`.
      `jmca info --param btl sm` shows the values in force and where each came from.

      ## Setting a parameter

      The first source that names a parameter wins.

      | Source | Example |
      |---|---|
      | `etc/mca-params-override.conf` of the installation | `btl = sm` |
      | A run-time write, for the parameters marked *live* | `jmca ctl set btl_base_verbose 10` |
      | The command line | `jmca run --mca btl sm ...` |
      | A system property, or a property of the OSGi framework | `-Djmca.btl=sm` |
      | The environment | `JMCA_MCA_btl=sm`, then `OMPI_MCA_btl=sm` |
      | Tune files, the leftmost first | `jmca run --tune a.conf,b.conf ...` |
      | `~/.jmca/mca-params.conf`, then `etc/mca-params.conf` | `btl = sm` |

      An unknown name gets one warning, with the nearest known name. Names and components that only
      native Open MPI has are passed over quietly when they come from `OMPI_MCA_`. A bad value is an
      error that names its source.

      ## Values and files

      - Whole numbers are decimal, `0x` hexadecimal or, with a leading zero, octal. The suffixes `k`,
        `m` and `g` multiply by 2^10, 2^20 and 2^30.
      - Switches take `true`, `yes`, `on` or `1`, and `false`, `no`, `off` or `0`.
      - Letter case does not matter in names, switches, choices or lists of components.
      - A file is UTF-8 text of at most 1 MiB, with lines of `name = value` or `--mca name value`. The
        last line for a name wins. In a tune file, `-x VAR=value` sets a variable for the ranks.
      - `#`, `//` and `/* */` are comments at the start of a line or after a blank. Quotes round a
        value are taken off.
      - Levels 1 to 3 are for users, 4 to 6 for tuners and 7 to 9 for developers.
      """;

  private Reference() {}

  static void print(Inventory inventory, PrintStream out) {
    out.print(INTRODUCTION);
    Map<String, List<ParamInfo>> sections =
        inventory.params().stream()
            .collect(Collectors.groupingBy(Reference::heading, TreeMap::new, Collectors.toList()));
    sections.forEach(
        (heading, params) -> {
          out.print("\n## " + heading + "\n\n");
          out.print("| Name | Type | Default | Level | Meaning |\n|---|---|---|---|---|\n");
          params.forEach(param -> out.print(row(param)));
        });
    if (!inventory.counters().isEmpty()) {
      out.print("\n## Counters\n\n| Name | Meaning |\n|---|---|\n");
      for (CounterInfo counter : inventory.counters()) {
        out.print("| " + code(counter.name()) + " | " + text(counter.help()) + " |\n");
      }
    }
  }

  private static String heading(ParamInfo param) {
    return param.framework() + (param.component().equals("base") ? "" : "/" + param.component());
  }

  private static String row(ParamInfo param) {
    StringJoiner meaning = new StringJoiner(" ").add(text(param.help()));
    if (!param.enumerators().isEmpty()) {
      StringJoiner values = new StringJoiner(", ", "Values: ", ".");
      param.enumerators().forEach((name, number) -> values.add(code(name) + " (" + number + ")"));
      meaning.add(values.toString());
    }
    param.synonyms().forEach(name -> meaning.add("Also " + code(name) + "."));

    String type = param.type() + (param.settable() ? ", *live*" : "");
    return "| %s | %s | %s | %s | %s |\n"
        .formatted(code(param.name()), type, code(param.defaultValue()), param.level(), meaning);
  }

  private static String code(String value) {
    return value.isEmpty() ? "" : "`" + value.replace("|", "\\|") + "`";
  }

  private static String text(String help) {
    return help.replaceAll("[\\\\|<*~\\[]", "\\\\$0").replace('\n', ' ');
  }
}
