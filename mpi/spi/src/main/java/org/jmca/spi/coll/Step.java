package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jspecify.annotations.Nullable;

/** One entry of a schedule. It is reused, and each kind fills only the fields that it needs. */
@SuppressWarnings("NullAway.Init")
final class Step {
  static final int SEND = 0;
  static final int RECEIVE = 1;
  static final int AWAIT = 2;
  static final int COPY = 3;
  static final int REDUCE = 4;
  static final int TASK = 5;

  int kind;
  int peer;

  /** Of a transfer: the signature of a module's own message, or 0 for one of the call's. */
  long signature;

  Communicator comm;
  Data from;
  Data to;
  Schedule.@Nullable Task task;
}
