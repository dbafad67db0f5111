package org.jmca.cli.info;

import java.io.PrintStream;
import java.util.List;
import java.util.StringJoiner;
import org.jmca.base.CounterInfo;
import org.jmca.base.Identity;
import org.jmca.base.ParamInfo;

/** Labels aligned at a colon, for people. */
record PrettyFormat(PrintStream out) implements Format {
  private static final String INDENT = " ".repeat(26);
  private static final List<String> AUDIENCES = List.of("user", "tuner", "dev");
  private static final List<String> DEPTHS = List.of("basic", "detail", "all");

  @Override
  public void fact(String label, String key, String value) {
    line(label, value);
  }

  @Override
  public void component(Inventory.Found component) {
    Identity id = component.identity();
    if (component.isUsable()) {
      line(
          "MCA " + id.framework(),
          "%s (MCA v%s, API v%s, Component v%s)"
              .formatted(id.name(), id.mcaVersion(), id.apiVersion(), id.version()));
    } else {
      line("Skipped " + id.framework(), id.name() + " (" + component.reason() + ")");
    }
    if (!component.findings().isEmpty()) {
      out.println(INDENT + component.findings());
    }
  }

  @Override
  public void param(ParamInfo param) {
    int rung = param.level() - 1;
    String level = param.level() + " " + AUDIENCES.get(rung / 3) + "/" + DEPTHS.get(rung % 3);
    StringJoiner details = new StringJoiner(", ", " (", ")");
    details.add("current value: \"" + param.value() + "\"").add("data source: " + param.source());
    details.add("level: " + level).add("type: " + param.type());

    if (!param.synonyms().isEmpty()) {
      details.add("synonyms: " + String.join(", ", param.synonyms()));
    }
    line(
        "MCA " + param.framework() + " " + param.component(),
        "parameter \"" + param.name() + "\"" + details);
    out.println(INDENT + param.help());
    if (!param.enumerators().isEmpty()) {
      StringJoiner values = new StringJoiner(", ", "Valid values: ", "");
      param.enumerators().forEach((name, number) -> values.add(number + ":\"" + name + "\""));
      out.println(INDENT + values);
    }
  }

  @Override
  public void counter(CounterInfo counter) {
    line(
        "MCA " + counter.framework() + " " + counter.component(),
        "performance \""
            + counter.name()
            + "\" (type: long, class: "
            + (counter.gauge() ? "level" : "counter")
            + ")");
    out.println(INDENT + counter.help());
  }

  private void line(String label, String text) {
    out.printf("%24s: %s%n", label, text);
  }
}
