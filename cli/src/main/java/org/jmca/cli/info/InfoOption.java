package org.jmca.cli.info;

import org.jmca.cli.command.Options;

/** The options of {@code jmca info}. */
enum InfoOption implements Options.Option {
  ALL("-a --all", "Show everything: paths, components, parameters and counters."),
  PARAM(
      "--param --params FRAMEWORK COMPONENTS",
      "Show these parameters. Each is a comma list, or all."),
  LEVEL("-l --level N", "Show parameters up to this level, 1 to 9. The default is 9."),
  TYPE("-t --type TYPE", "Show parameters of one type: int, long, size_t, bool, double or string."),
  MCA("--mca --gmca NAME VALUE", "Set a parameter, as for jmca run."),
  TUNE("--tune FILES", "Read parameters from a comma list of files, as for jmca run."),
  SELECTED_ONLY("-s --selected-only", "Leave out the components that were skipped."),
  SHOW_FAILED("--show-failed", "List only the components that failed."),
  PATH("--path NAME", "Show a folder: prefix, bindir, libdir, pkglibdir, sysconfdir or all."),
  CONFIG("-c --config", "Show the JDK and the system."),
  VERSION("-V --version", "Show the version."),
  PARSABLE("--parsable --parseable", "Print fields separated by colons."),
  PRETTY("--pretty-print", ""),
  INTERNAL("--internal", ""),
  MARKDOWN("--markdown", "Print the reference of all parameters, with their defaults."),
  HELP("-h --help", "Show this.");

  private final String syntax;
  private final String help;

  InfoOption(String syntax, String help) {
    this.syntax = syntax;
    this.help = help;
  }

  @Override
  public String syntax() {
    return syntax;
  }

  @Override
  public String help() {
    return help;
  }
}
