package org.jmca.pml.check;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.TreeMap;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** The memory that the program has lent to receives, found by address. */
final class ReceiveBuffers {
  private static final Object NATIVE_MEMORY = new Object();

  private record Run(long start, long end) {}

  /** {@code origin} is that of the first element, within an array or all of native memory. */
  private record Place(ReceiveRequest request, Object memory, long origin, Run span) {
    static Place of(ReceiveRequest request) {
      Object memory = request.base() instanceof Rows rows ? rows.firstRow() : request.base();
      long origin = request.offset();
      if (memory instanceof MemorySegment segment) {
        origin += segment.address();
        memory = segment.isNative() ? NATIVE_MEMORY : segment.heapBase().orElse(segment);
      }
      long count = request.bytes() / request.type().size();
      long start = origin + request.type().spanStart(count);
      return new Place(request, memory, origin, new Run(start, start + request.type().span(count)));
    }

    List<Run> runs() {
      List<Run> runs = new ArrayList<>();
      request
          .type()
          .forEachRun(
              0,
              request.bytes(),
              (offset, bytes) -> runs.add(new Run(origin + offset, origin + offset + bytes)));
      runs.sort(Comparator.comparingLong(Run::start));
      return runs;
    }
  }

  private static final class Memory {
    final TreeMap<Long, List<Place>> byStart = new TreeMap<>();
    long longest;
  }

  private final IdentityHashMap<Object, Memory> memories = new IdentityHashMap<>();
  private final IdentityHashMap<ReceiveRequest, Place> places = new IdentityHashMap<>();

  void add(ReceiveRequest request) {
    if (request.bytes() > 0) {
      Place place = Place.of(request);
      places.put(request, place);
      Memory memory = memories.computeIfAbsent(place.memory(), _ -> new Memory());
      memory.byStart.computeIfAbsent(place.span().start(), _ -> new ArrayList<>(1)).add(place);
      memory.longest = Math.max(memory.longest, place.span().end() - place.span().start());
    }
  }

  void remove(ReceiveRequest request) {
    Place place = places.remove(request);
    Memory memory = place == null ? null : memories.get(place.memory());
    if (place != null && memory != null) {
      memory.byStart.computeIfPresent(
          place.span().start(), (_, here) -> here.remove(place) && here.isEmpty() ? null : here);
      if (memory.byStart.isEmpty()) {
        memories.remove(place.memory());
      }
    }
  }

  /** A receive that may store into one of the same bytes. Gaps of a type do not count. */
  @Nullable ReceiveRequest overlapping(ReceiveRequest request) {
    if (places.isEmpty() || request.bytes() == 0) {
      return null;
    }
    Place place = Place.of(request);
    Memory memory = memories.get(place.memory());
    if (memory == null) {
      return null;
    }
    Run span = place.span();
    for (List<Place> here :
        memory.byStart.subMap(span.start() - memory.longest, span.end()).values()) {
      for (Place other : here) {
        if (other.span().end() > span.start()
            && !other.request().isCancelled()
            && intersect(place.runs(), other.runs())) {
          return other.request();
        }
      }
    }
    return null;
  }

  private static boolean intersect(List<Run> these, List<Run> those) {
    int i = 0;
    int j = 0;
    while (i < these.size() && j < those.size()) {
      if (these.get(i).end() <= those.get(j).start()) {
        i++;
      } else if (those.get(j).end() <= these.get(i).start()) {
        j++;
      } else {
        return true;
      }
    }
    return false;
  }
}
