package example.cache;

import org.jmca.base.Component;
import org.jmca.base.Context;
import org.jmca.base.Framework;
import org.jmca.base.McaFramework;
import org.jmca.base.Offer;
import org.jmca.base.SwapRule;

/** A way to make caches. */
@McaFramework(name = "cache")
public interface CacheComponent extends Component {
  Framework<CacheComponent> FRAMEWORK =
      Framework.of("cache", CacheComponent.class, "Keeps values for a while.")
          .swappedBy(SwapRule.handingOver(Cache.class, Cache::entries, Cache::putAll));

  Offer<Cache> query(Context context);
}
