/**
 * Hosts frameworks and their components, with nothing of MPI.
 *
 * <p>A program on a class path calls {@link org.jmca.base.host.McaHost#onClassPath()}. A bundle
 * gets the {@link org.jmca.base.host.McaService}. Either then {@linkplain
 * org.jmca.base.host.McaHost#select selects} modules, which follow every stop, start, update and
 * replacement of their components by the framework's {@link org.jmca.base.SwapRule}.
 */
@Export
@Version("2.0.0")
package org.jmca.base.host;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
