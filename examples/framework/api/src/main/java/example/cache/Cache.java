package example.cache;

import java.util.Map;
import java.util.SequencedMap;

/** A module of the framework: one cache. Any thread may use it. */
public interface Cache {
  void put(String key, String value);

  /** A copy, oldest first. */
  SequencedMap<String, String> entries();

  default void putAll(Map<String, String> entries) {
    entries.forEach(this::put);
  }
}
