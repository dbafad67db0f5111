package org.jmca.runtime.coll;

import java.util.HashMap;
import java.util.Map;

/**
 * How far a member has got with one communicator's collectives.
 *
 * @param count how many it has begun, counting the making of a persistent request but no start
 * @param starts how often each persistent request has started, by the count at which it was made.
 *     One that was made and is missing here has been freed.
 */
public record Position(long count, Map<Long, Long> starts) {
  /** Where every communicator begins. */
  public static final Position START = new Position(0, Map.of());

  public Position {
    starts = Map.copyOf(starts);
  }

  /** The earliest position that neither has passed. Over all members, it is where they switch. */
  public Position max(Position other) {
    Map<Long, Long> merged = new HashMap<>(starts);
    merged.putAll(other.starts);
    merged.replaceAll((made, _) -> Math.max(startsOf(made), other.startsOf(made)));
    merged.values().removeIf(number -> number == Long.MAX_VALUE);
    return new Position(Math.max(count, other.count), merged);
  }

  /** A member that has freed a request has already made every start that the others will. */
  long startsOf(long made) {
    return made >= count ? 0 : starts.getOrDefault(made, Long.MAX_VALUE);
  }
}
