package org.jmca.spi.plm;

import java.nio.file.Path;
import java.util.Map;
import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jspecify.annotations.Nullable;

/** What a plm component can look at to tell whether it can start processes here. */
public final class PlmContext extends ForwardingContext {
  private final Map<String, String> environment;
  private final @Nullable Path installation;

  public PlmContext(Context base, Map<String, String> environment, @Nullable Path installation) {
    super(base);
    this.environment = environment;
    this.installation = installation;
  }

  /** The variables of the launcher, or of the rank that spawns. */
  public Map<String, String> environment() {
    return environment;
  }

  /** The folder of jmca's distribution. A rank on a plain class path may have none. */
  public @Nullable Path installation() {
    return installation;
  }
}
