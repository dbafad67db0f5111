package org.jmca.runtime.inspect;

import java.util.Locale;
import org.jmca.runtime.control.Message;

/**
 * What one thread of a program is doing.
 *
 * @param millis for how long
 * @param operation what it waits for, without the peers; or empty
 * @param collective whether others take part by doing the same operation
 */
record Activity(
    State state,
    String thread,
    Whereabouts site,
    long millis,
    String operation,
    boolean collective) {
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

  Message encode() {
    return Message.of(state, thread, site.call(), site.source(), millis, operation, collective);
  }

  static Activity decode(Message in) {
    return new Activity(
        State.valueOf(in.text(0)),
        in.text(1),
        new Whereabouts(in.text(2), in.text(3)),
        in.number(4),
        in.text(5),
        Boolean.parseBoolean(in.text(6)));
  }
}
