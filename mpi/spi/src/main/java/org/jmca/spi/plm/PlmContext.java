package org.jmca.spi.plm;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jspecify.annotations.Nullable;

/** What a plm component can look at to tell whether it can start processes here. */
public final class PlmContext extends ForwardingContext {
  private final Map<String, String> environment;
  private final @Nullable Path installation;
  private final List<RemoteHost> otherHosts;

  /** For processes on this machine. */
  public PlmContext(Context base, Map<String, String> environment, @Nullable Path installation) {
    this(base, environment, installation, List.of());
  }

  public PlmContext(
      Context base,
      Map<String, String> environment,
      @Nullable Path installation,
      List<RemoteHost> otherHosts) {
    super(base);
    this.otherHosts = List.copyOf(otherHosts);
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

  /** Those that {@link PlmModule#startOn} must reach. With none, the module is for this machine. */
  public List<RemoteHost> otherHosts() {
    return otherHosts;
  }
}
