package example.map;

import example.cache.Cache;
import example.cache.CacheComponent;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jmca.base.Context;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;

/** Keeps everything. */
@McaComponent(framework = "cache", name = "map", priority = 10)
public final class MapComponent implements CacheComponent {
  @Override
  public Offer<Cache> query(Context context) {
    return Offer.of(new MapCache());
  }

  @Override
  public void close() {
    System.out.println("  the component map closes");
  }

  private static final class MapCache implements Cache {
    private final SequencedMap<String, String> entries = new LinkedHashMap<>();

    @Override
    public synchronized void put(String key, String value) {
      entries.putLast(key, value);
    }

    @Override
    public synchronized SequencedMap<String, String> entries() {
      return new LinkedHashMap<>(entries);
    }
  }
}
