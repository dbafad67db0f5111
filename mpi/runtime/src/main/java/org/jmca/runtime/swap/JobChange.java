package org.jmca.runtime.swap;

import java.time.Duration;
import org.jmca.base.container.Change;
import org.jmca.runtime.progress.MissingComponent;
import org.jspecify.annotations.Nullable;

/**
 * A change as one rank of a job takes part in it.
 *
 * @param local what it does to this rank's components
 * @param bystander it follows the container of another rank, and so changes no component here
 * @param missing what traffic that is left with no component may wait for
 * @param limit of each step
 */
public record JobChange(
    Change local,
    boolean bystander,
    boolean bundleStarted,
    @Nullable MissingComponent missing,
    Duration limit) {}
