package org.jmca.base.param;

import java.util.List;
import org.jmca.base.Param;

/** The MCA's own parameters. */
public final class BaseParams {
  public static final Param<String> COMPONENT_PATH =
      Param.string(
              "mca_base_component_path",
              "",
              "Folders and jars to find components in, separated as in a class path. The first of"
                  + " a name wins. Empty means the installation's components folder,"
                  + " ~/.jmca/components, then the class path.")
          .global()
          .level(3);

  public static final Param<List<String>> PARAM_FILES =
      Param.list(
              "mca_base_param_files",
              "",
              "Comma list of parameter files, strongest first, or none. Empty means"
                  + " ~/.jmca/mca-params.conf, then the installation's etc/mca-params.conf.")
          .global()
          .level(2);

  public static final Param<Boolean> GUARD =
      Param.bool(
              "mca_base_guard",
              false,
              "Poison released pool items, and fail on any reuse, double release or leak, naming"
                  + " the owner.")
          .global()
          .level(7);

  public static final Param<String> SHOW_LOAD_ERRORS =
      Param.string(
              "mca_base_component_show_load_errors",
              "all",
              "Which components are warned of when they cannot be loaded: all, none, a comma list"
                  + " of FRAMEWORK or FRAMEWORK/NAME, or ^ and such a list.")
          .global()
          .level(3);

  public static final Param<Boolean> SUPPRESS_OVERRIDE_WARNING =
      Param.bool(
              "mca_base_suppress_override_warning",
              false,
              "Do not warn when a value is ignored because mca-params-override.conf sets it.")
          .global()
          .level(3);

  public static final Param<List<String>> SYSTEM_PACKAGES =
      Param.list(
              "mca_base_system_packages",
              "",
              "Comma list of further packages, of the JDK or the class path, that components in"
                  + " the embedded container may import.")
          .global()
          .level(8);

  public static final List<Param<?>> ALL =
      List.of(
          COMPONENT_PATH,
          PARAM_FILES,
          GUARD,
          SHOW_LOAD_ERRORS,
          SUPPRESS_OVERRIDE_WARNING,
          SYSTEM_PACKAGES);

  private BaseParams() {}
}
