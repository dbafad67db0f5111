package org.jmca.runtime.io;

/** The collective calls on a file. Members compare theirs whenever they meet. */
enum CollectiveStep {
  OPEN("open", "access modes"),
  SELECT("open", "io components"),
  CLOSE("close", ""),
  SET_SIZE("setSize", "sizes"),
  PREALLOCATE("preallocate", "sizes"),
  SET_INFO("setInfo", ""),
  SET_VIEW("setView", "data representations"),
  SET_ATOMICITY("setAtomicity", "flags"),
  SEEK_SHARED("seekShared", "offsets"),
  SYNC("sync", ""),
  READ_ALL("a collective read", ""),
  WRITE_ALL("a collective write", ""),
  READ_ORDERED("readOrdered", ""),
  WRITE_ORDERED("writeOrdered", "");

  final String call;

  /** What must be the same on every member. */
  final String common;

  CollectiveStep(String call, String common) {
    this.call = call;
    this.common = common;
  }
}
