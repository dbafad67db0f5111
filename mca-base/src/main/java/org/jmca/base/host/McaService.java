package org.jmca.base.host;

import org.osgi.annotation.versioning.ProviderType;

/** The service of the bundle {@code mca-base}, while that is active. */
@ProviderType
public interface McaService {
  /**
   * A new host of the container's started components. It closes, at the latest, when the calling
   * bundle releases the service or stops.
   */
  McaHost open();
}
