/**
 * What a program that hosts components needs: a {@link org.jmca.base.host.Container} of them, and
 * the {@link org.jmca.base.host.ParamSources} of each rank in it.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.base.host;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
