package example.app;

import example.cache.Cache;
import example.cache.CacheComponent;
import java.nio.file.Path;
import org.jmca.base.host.LiveSelection;
import org.jmca.base.host.McaHost;

/** Fills a cache while its components change. The argument is a jar to update one from. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    try (McaHost host = McaHost.onClassPath()) {
      LiveSelection<Cache> cache =
          host.select(CacheComponent.FRAMEWORK, "the letters", CacheComponent::query);
      add(cache, "a", "b", "c", "d");

      System.out.println(host.stop("cache/lru"));
      add(cache, "e");

      System.out.println(host.start("cache/lru"));
      System.out.println(host.set("cache_lru_capacity", "2"));
      System.out.println(host.update(Path.of(args[0])));
      add(cache);

      System.out.println("the host closes");
    }
  }

  private static void add(LiveSelection<Cache> cache, String... keys) {
    var kept =
        cache.call(
            module -> {
              for (String key : keys) {
                module.put(key, key + key);
              }
              return module.entries();
            });
    System.out.println("it keeps " + kept.keySet());
  }
}
