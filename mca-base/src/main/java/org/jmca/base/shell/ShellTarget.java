package org.jmca.base.shell;

import java.util.List;
import org.jmca.base.Framework;
import org.jmca.base.ParamInfo;

/** The service by which a host shows itself to the {@link ShellCommands}. */
public interface ShellTarget {
  /** Those that it lists. */
  List<Framework<?>> frameworks();

  String list();

  String status();

  List<ParamInfo> params();

  /** Returns what was done, if there is anything to say. */
  String set(String name, String value);
}
