package org.jmca.cli.info;

import static org.jmca.cli.info.InfoOption.ALL;
import static org.jmca.cli.info.InfoOption.CONFIG;
import static org.jmca.cli.info.InfoOption.HELP;
import static org.jmca.cli.info.InfoOption.LEVEL;
import static org.jmca.cli.info.InfoOption.MARKDOWN;
import static org.jmca.cli.info.InfoOption.PARAM;
import static org.jmca.cli.info.InfoOption.PARSABLE;
import static org.jmca.cli.info.InfoOption.PATH;
import static org.jmca.cli.info.InfoOption.SELECTED_ONLY;
import static org.jmca.cli.info.InfoOption.SHOW_FAILED;
import static org.jmca.cli.info.InfoOption.TYPE;
import static org.jmca.cli.info.InfoOption.VERSION;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jmca.base.ComponentState;
import org.jmca.base.CounterInfo;
import org.jmca.base.McaException;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.ParamSources;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;

/** Shows the components, what was skipped and why, and the parameters with their sources. */
public final class InfoCommand implements Command {
  private static final List<String> TYPES =
      List.of("int", "long", "size_t", "bool", "double", "string");

  @Override
  public int run(List<String> args, Installation installation) throws IOException {
    InfoLine line = new InfoLine(args);
    try {
      if (line.has(HELP)) {
        System.out.print(
            "Usage: jmca info [options]\n\nShows the components, what was skipped and why, and the parameters.\n\n"
                + InfoLine.OPTIONS.help());
      } else if (line.has(MARKDOWN)) {
        Map<String, String> home = Map.of("jmca.home", installation.home().toString());
        ParamSources defaults =
            ParamSources.of(Map.of(), home).with("mca_base_param_files", "none");
        Reference.print(Inventory.take(defaults), System.out);
      } else {
        show(line, installation);
      }
    } catch (McaException e) {
      throw new CommandFailure(1, String.valueOf(e.getMessage()));
    }
    return 0;
  }

  private static void show(InfoLine line, Installation installation) throws IOException {
    Format format =
        line.has(PARSABLE) ? new ParsableFormat(System.out) : new PrettyFormat(System.out);
    boolean params = line.has(ALL, PARAM, LEVEL, TYPE);
    boolean overview =
        line.has(ALL) || !line.has(PARAM, LEVEL, TYPE, PATH, CONFIG, VERSION, SHOW_FAILED);
    if (overview || line.has(VERSION)) {
      format.fact("jmca", "jmca:version:full", installation.version());
    }
    showPaths(
        line.has(ALL) ? List.of("all") : overview ? List.of("prefix") : line.words(PATH),
        installation.home(),
        format);
    if (line.has(ALL, CONFIG)) {
      format.fact("Java version", "java:version", Runtime.version().toString());
      format.fact("Java home", "java:home", System.getProperty("java.home"));
      format.fact("Operating system", "config:os", System.getProperty("os.name"));
      format.fact("Architecture", "config:arch", System.getProperty("os.arch"));
    }
    if (overview || params || line.has(SHOW_FAILED)) {
      Inventory inventory = Inventory.take(line.sources());
      ComponentFilter wanted = new ComponentFilter(line.all(PARAM), inventory);
      showComponents(line, inventory, wanted, format);
      if (params) {
        showParams(line, inventory, wanted, format);
      }
    }
  }

  private static void showPaths(List<String> names, Path home, Format format) {
    Map<String, Path> paths = new LinkedHashMap<>();
    paths.put("prefix", home);
    paths.put("bindir", home.resolve("bin"));
    paths.put("libdir", home.resolve("lib"));
    paths.put("pkglibdir", home.resolve("components"));
    paths.put("sysconfdir", home.resolve("etc"));
    for (String name : names.contains("all") ? paths.keySet() : names) {
      Path path = paths.get(name);
      if (path == null) {
        throw ComponentFilter.unknown("path", name, paths.keySet());
      }
      String label = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
      format.fact(label, "path:" + name, path.toString());
    }
  }

  private static void showComponents(
      InfoLine line, Inventory inventory, ComponentFilter wanted, Format format) {
    boolean failedOnly = line.has(SHOW_FAILED) && !line.has(ALL);
    for (Inventory.Found found : inventory.components()) {
      boolean shown =
          failedOnly
              ? found.state() == ComponentState.FAILED
              : found.isUsable() || !line.has(SELECTED_ONLY);
      if (shown && wanted.includes(found.identity().framework(), found.identity().name())) {
        format.component(found);
      }
    }
  }

  private static void showParams(
      InfoLine line, Inventory inventory, ComponentFilter wanted, Format format) {
    int level = line.level();
    List<String> types =
        line.has(TYPE) && !line.words(TYPE).contains("all") ? line.words(TYPE) : TYPES;
    for (String type : types) {
      if (!TYPES.contains(type)) {
        throw ComponentFilter.unknown("type", type, TYPES);
      }
    }
    for (ParamInfo param : inventory.params()) {
      if (param.level() <= level
          && types.contains(param.type())
          && wanted.includes(param.framework(), param.component())) {
        format.param(param);
      }
    }
    for (CounterInfo counter : inventory.counters()) {
      if (!line.has(TYPE) && wanted.includes(counter.framework(), counter.component())) {
        format.counter(counter);
      }
    }
  }
}
