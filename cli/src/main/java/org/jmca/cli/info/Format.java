package org.jmca.cli.info;

import org.jmca.base.CounterInfo;
import org.jmca.base.ParamInfo;

/** One of the two ways to print what {@code jmca info} has found. */
interface Format {
  /** A fact about the installation, with a label for people and a key for scripts. */
  void fact(String label, String key, String value);

  void component(Inventory.Found component);

  void param(ParamInfo param);

  void counter(CounterInfo counter);
}
