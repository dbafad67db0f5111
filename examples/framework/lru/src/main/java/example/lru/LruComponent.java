package example.lru;

import example.cache.Cache;
import example.cache.CacheComponent;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jmca.base.Context;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;

/** Drops the entry that was written longest ago. */
@McaComponent(framework = "cache", name = "lru", priority = 20)
public final class LruComponent implements CacheComponent {
  private static final Param<Integer> CAPACITY =
      Param.integer("capacity", 3, "The most entries that a cache keeps.").atLeast(1).settable();

  @Override
  public Offer<Cache> query(Context context) {
    context.scope().onClose(() -> System.out.println("  an lru cache closes"));
    return Offer.of(new LruCache(context.get(CAPACITY)));
  }

  @Override
  public void close() {
    System.out.println("  the component lru closes");
  }

  private static final class LruCache implements Cache {
    private final SequencedMap<String, String> entries = new LinkedHashMap<>();
    private final int capacity;

    LruCache(int capacity) {
      this.capacity = capacity;
    }

    @Override
    public synchronized void put(String key, String value) {
      entries.putLast(key, value);
      if (entries.size() > capacity) {
        entries.pollFirstEntry();
      }
    }

    @Override
    public synchronized SequencedMap<String, String> entries() {
      return new LinkedHashMap<>(entries);
    }
  }
}
