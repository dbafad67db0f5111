package org.jmca.runtime.inspect;

import java.util.Locale;
import org.jmca.runtime.control.Message;
import org.jmca.support.CallSite;

/**
 * What one thread of a program is doing.
 *
 * @param millis for how long
 * @param operation what it waits for, without the peers; or empty
 * @param collective whether others take part by doing the same operation
 */
record Activity(
    State state, String thread, CallSite site, long millis, String operation, boolean collective) {
  enum State {
    /** It sleeps in a blocking call. */
    WAITING,
    /** It polls, or its waits are short. */
    COMMUNICATING,
    COMPUTING;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Such as " in recv at Ring.java:12", to follow a verb. */
  String where() {
    return (site.call().isEmpty() ? "" : " in " + site.call())
        + (site.file().isEmpty() ? "" : " at " + site.place());
  }

  Message encode() {
    return Message.of(
        state, thread, site.call(), site.file(), site.line(), millis, operation, collective);
  }

  static Activity decode(Message in) {
    return new Activity(
        State.valueOf(in.text(0)),
        in.text(1),
        new CallSite(in.text(2), in.text(3), in.integer(4)),
        in.number(5),
        in.text(6),
        Boolean.parseBoolean(in.text(7)));
  }
}
