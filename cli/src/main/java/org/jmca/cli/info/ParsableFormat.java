package org.jmca.cli.info;

import java.io.PrintStream;
import org.jmca.base.CounterInfo;
import org.jmca.base.Identity;
import org.jmca.base.ParamInfo;

/** One field on each line, after a key of words separated by colons, for scripts. */
record ParsableFormat(PrintStream out) implements Format {
  @Override
  public void fact(String label, String key, String value) {
    line(key + ":", quoted(value));
  }

  @Override
  public void component(Inventory.Found component) {
    Identity id = component.identity();
    String key = "mca:" + id.framework() + ":" + id.name() + ":";
    if (component.isUsable()) {
      line(key + "version:", quoted("mca:" + id.mcaVersion()));
      line(key + "version:", quoted("api:" + id.apiVersion()));
      line(key + "version:", quoted("component:" + id.version()));
    } else {
      line(key + "skipped:", quoted(component.reason()));
    }
    if (!component.findings().isEmpty()) {
      line(key + "findings:", quoted(component.findings()));
    }
  }

  @Override
  public void param(ParamInfo param) {
    String key =
        "mca:" + param.framework() + ":" + param.component() + ":param:" + param.name() + ":";
    line(key + "value:", quoted(param.value()));
    line(key + "source:", param.source());
    line(key + "status:", param.settable() ? "writeable" : "read-only");
    line(key + "level:", Integer.toString(param.level()));
    line(key + "help:", param.help());
    param
        .enumerators()
        .forEach((name, number) -> line(key + "enumerator:value:" + number + ":", name));
    line(key + "deprecated:", "no");
    line(key + "type:", param.type());
    param.synonyms().forEach(name -> line(key + "synonym:name:", name));
    line(key + "disabled:", "false");
  }

  @Override
  public void counter(CounterInfo counter) {
    String key =
        "mca:" + counter.framework() + ":" + counter.component() + ":pvar:" + counter.name() + ":";
    line(key + "class:", counter.gauge() ? "level" : "counter");
    line(key + "read-only:", "true");
    line(key + "continuous:", "true");
    line(key + "atomic:", "false");
    line(key + "help:", counter.help());
    line(key + "type:", "long");
  }

  private static String quoted(String value) {
    return value.contains(":") ? "\"" + value.replace("\"", "\\\"") + "\"" : value;
  }

  /** A line break in a value must not start what would pass for another field. */
  private void line(String key, String text) {
    out.println(key + text.replace("\r", "\\r").replace("\n", "\\n"));
  }
}
