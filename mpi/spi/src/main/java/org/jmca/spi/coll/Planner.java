package org.jmca.spi.coll;

/** Something that can serve a call: the providers of a function, or those after one of them. */
@FunctionalInterface
public interface Planner {
  /** Appends the call's steps. */
  void plan(Call call, Schedule schedule);
}
