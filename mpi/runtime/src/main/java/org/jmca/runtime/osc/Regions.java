package org.jmca.runtime.osc;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.osc.Region;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one member exposes. Java's arrays have no addresses, so attached memory is given
 * some. None is given twice, and gaps lie between, so a stale or stray address finds nothing. Used
 * under the lock.
 */
final class Regions {
  private static final long SPACING = 64;
  private static final int MOST_LISTED = 20;
  private static final Object NATIVE = new Object();

  /** What tells whether two buffers are the same memory: an array or none, and a place in it. */
  private record Place(Object home, long start) {
    static Place of(Object base, long offset) {
      return base instanceof MemorySegment segment
          ? new Place(segment.heapBase().orElse(NATIVE), segment.address() + offset)
          : new Place(base, offset);
    }
  }

  private final NavigableMap<Long, Region> byAddress = new TreeMap<>();
  private final IdentityHashMap<Object, NavigableMap<Long, Region>> byPlace =
      new IdentityHashMap<>();
  private final Map<Long, ElementKind> kinds = new HashMap<>();
  private @Nullable Region only;
  private long nextAddress = SPACING;

  /** For a window that is not dynamic. */
  void exposeOnly(Object base, long offset, long bytes) {
    only = new Region(0, base, offset, bytes);
  }

  @Nullable Region only() {
    return only;
  }

  @Nullable Region find(long address, long bytes) {
    Region region = only;
    if (region == null) {
      Map.Entry<Long, Region> below = byAddress.floorEntry(address);
      region = below == null ? null : below.getValue();
    }
    if (region == null || bytes > region.bytes() - (address - region.address())) {
      return null;
    }
    return region.base() instanceof MemorySegment memory && !memory.scope().isAlive()
        ? null
        : region;
  }

  ElementKind kindOf(Region attached) {
    return kinds.getOrDefault(attached.address(), ElementKind.UNTYPED);
  }

  long attach(Object base, long offset, long bytes, ElementKind kind, ModuleLink window) {
    Place place = Place.of(base, offset);
    NavigableMap<Long, Region> home = byPlace.computeIfAbsent(place.home, _ -> new TreeMap<>());
    Map.Entry<Long, Region> last = home.floorEntry(place.start + Math.max(bytes, 1) - 1);
    if (last != null && last.getKey() + Math.max(last.getValue().bytes(), 1) > place.start) {
      throw new MpiError(
          ErrorClass.RMA_ATTACH,
          "the memory overlaps the %s already attached to %s"
              .formatted(describe(last.getValue()), window));
    }
    Region region = new Region(nextAddress, base, offset, bytes);
    nextAddress += (bytes / SPACING + 2) * SPACING;
    home.put(place.start, region);
    byAddress.put(region.address(), region);
    kinds.put(region.address(), kind);
    return region.address();
  }

  void detach(Object base, long offset, ModuleLink window) {
    Place place = Place.of(base, offset);
    NavigableMap<Long, Region> home = byPlace.get(place.home);
    Region region = home == null ? null : home.remove(place.start);
    if (home == null || region == null) {
      throw notAttached("the memory to detach", window);
    }
    byAddress.remove(region.address());
    kinds.remove(region.address());
    if (home.isEmpty()) {
      byPlace.remove(place.home);
    }
  }

  long addressOf(Object base, long offset, ModuleLink window) {
    Place place = Place.of(base, offset);
    NavigableMap<Long, Region> home = byPlace.get(place.home);
    Map.Entry<Long, Region> below = home == null ? null : home.floorEntry(place.start);
    if (below == null || place.start - below.getKey() >= Math.max(below.getValue().bytes(), 1)) {
      throw notAttached("the memory whose address is wanted", window);
    }
    return below.getValue().address() + place.start - below.getKey();
  }

  private MpiError notAttached(String what, ModuleLink window) {
    String listed =
        byAddress.values().stream()
            .limit(MOST_LISTED)
            .map(Regions::describe)
            .collect(Collectors.joining(", "));
    int more = byAddress.size() - MOST_LISTED;
    return new MpiError(
        ErrorClass.RMA_ATTACH,
        "%s is not attached to %s; attached: %s%s"
            .formatted(
                what,
                window,
                listed.isEmpty() ? "nothing" : listed,
                more > 0 ? " and " + more + " more" : ""));
  }

  private static String describe(Region region) {
    return region.bytes() + " bytes at address " + region.address();
  }
}
