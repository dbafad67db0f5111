package org.jmca.btl.ofi;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Outlets or intakes by their ids. An id is an index and random bits, so that a stranger cannot
 * guess one.
 */
final class Streams<T> {
  private static final int INDEX_MASK = (1 << 20) - 1;

  private record Entry<T>(long id, T stream) {}

  private final List<@Nullable Entry<T>> entries = new ArrayList<>();
  private final Deque<Integer> unused = new ArrayDeque<>();
  private final SplittableRandom random = new SplittableRandom(Address.newSecret());

  /** Returns its id, which is not 0. */
  long add(T stream) {
    if (unused.isEmpty()) {
      unused.push(entries.size());
      entries.add(null);
    }
    int index = unused.pop();
    long id = (random.nextLong() & ~INDEX_MASK) | Long.MIN_VALUE | index;
    entries.set(index, new Entry<>(id, stream));
    return id;
  }

  @Nullable T get(long id) {
    int index = (int) id & INDEX_MASK;
    Entry<T> entry = index < entries.size() ? entries.get(index) : null;
    return entry != null && entry.id() == id ? entry.stream() : null;
  }

  List<T> all() {
    return entries.stream().filter(Objects::nonNull).map(Entry::stream).toList();
  }

  /** Returns those that it has removed. */
  List<T> remove(Predicate<T> which) {
    List<T> removed = new ArrayList<>();
    for (int index = 0; index < entries.size(); index++) {
      Entry<T> entry = entries.get(index);
      if (entry != null && which.test(entry.stream())) {
        removed.add(entry.stream());
        entries.set(index, null);
        unused.push(index);
      }
    }
    return removed;
  }
}
