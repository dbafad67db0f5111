/**
 * How jmca's own hosts reach the MCA: a {@link org.jmca.base.container.Container} of components,
 * the {@link org.jmca.base.container.ParamSources} of each {@link org.jmca.base.Mca} in it, and a
 * {@link org.jmca.base.container.Change} of components.
 *
 * <p>Internal: it is exported only for jmca's own bundles. Other hosts use {@code
 * org.jmca.base.host}.
 */
@Export
@Version("1.0.0")
package org.jmca.base.container;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
