package org.jmca.spi.ptl;

import java.util.Map;
import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jspecify.annotations.Nullable;

/** What a ptl component can look at to tell who started the rank. */
public final class PtlContext extends ForwardingContext {
  private final Map<String, String> environment;
  private final @Nullable Object launcher;

  public PtlContext(Context base, Map<String, String> environment, @Nullable Object launcher) {
    super(base);
    this.environment = environment;
    this.launcher = launcher;
  }

  /** The rank's environment variables. */
  public Map<String, String> environment() {
    return environment;
  }

  /** What a launcher inside this JVM gave to the rank, if there is one and it has this type. */
  public <T> @Nullable T launcher(Class<T> type) {
    return type.isInstance(launcher) ? type.cast(launcher) : null;
  }
}
